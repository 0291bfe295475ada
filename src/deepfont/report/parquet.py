"""Results as Parquet, with a row for each record."""

from collections.abc import Iterable
from dataclasses import is_dataclass
from itertools import islice
from pathlib import Path
from typing import Any, Literal, get_args, get_origin, get_type_hints

import pyarrow as pa
from pyarrow import parquet

from deepfont.report.records import Record
from deepfont.report.text import encodable
from deepfont.results import Result

ROWS_A_GROUP = 2000
PLAIN = {str: pa.string(), int: pa.int64(), float: pa.float64(), bool: pa.bool_()}


def write_parquet(records: Iterable[Record], path: Path) -> None:
    """Write records in groups, so that memory stays flat."""
    schema, rest = pa.schema(_arrow_type(Result)), iter(records)
    with path.open("wb") as file, parquet.ParquetWriter(file, schema, compression="zstd") as writer:
        while group := list(islice(rest, ROWS_A_GROUP)):
            for record in group:
                record["path"] = encodable(record["path"])
            writer.write_table(pa.Table.from_pylist(group, schema))


def holds_results(path: Path) -> bool:
    """Tell whether a file is Parquet with the columns of a result, and no others."""
    try:
        with path.open("rb") as file:
            columns = set(parquet.read_schema(file).names)
    except (OSError, pa.ArrowException):
        return False
    return {"path", "page", "error", "fonts"} <= columns <= set(get_type_hints(Result))


def _arrow_type(hint: Any) -> pa.DataType:
    """Translate the type of a result's field. Every Arrow type allows null."""
    if is_dataclass(hint):
        return pa.struct({name: _arrow_type(kind) for name, kind in get_type_hints(hint).items()})
    if get_origin(hint) is Literal:
        return pa.string()
    if inner := get_args(hint):
        return (
            pa.list_(_arrow_type(inner[0])) if get_origin(hint) is tuple else _arrow_type(inner[0])
        )
    return PLAIN[hint]
