"""Results as JSON, written as they arrive."""

import json
import textwrap
from collections.abc import Iterable

from deepfont.results import Result


def print_jsonl(results: Iterable[Result]) -> None:
    """Print one object a line."""
    for result in results:
        print(json.dumps(result.to_dict()), flush=True)


def print_json(results: Iterable[Result]) -> None:
    """Print one indented array."""
    print("[", end="")
    for number, result in enumerate(results):
        record = textwrap.indent(json.dumps(result.to_dict(), indent=2), "  ")
        print("," if number else "", record, sep="\n", end="")
    print("\n]")
