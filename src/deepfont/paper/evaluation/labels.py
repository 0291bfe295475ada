"""Pictures that are labelled word by word: a folder with images/ and words.json."""

import json
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from deepfont.errors import DataError

LABELS_FILE = "words.json"


class Label(NamedTuple):
    """The truth about a word or a line. What it leaves out is not scored."""

    box: tuple[float, float, float, float]
    families: tuple[str, ...]
    """Any of these is right. There is none for a font that no catalog has."""
    face: str
    """Words have the same one if they should be in one font of the result."""
    kind: str = ""
    text: str = ""
    weight: int | None = None
    italic: bool | None = None
    size_px: float | None = None
    color: str | None = None
    underline: bool | None = None
    strikethrough: bool | None = None
    small_caps: bool | None = None
    vertical: bool | None = None

    def __str__(self) -> str:
        size = f"{self.size_px:g} px" if self.size_px else ""
        look = ", ".join(filter(None, [self.face or "an unknown font", size, self.color]))
        return f"{repr(self.text) if self.text else 'the text'} at {list(self.box)} is {look}"


class Picture(NamedTuple):
    """An image and its labels."""

    path: Path
    words: list[Label]
    complete: bool
    """Whether every face in it has a label, so that any further font is a mistake."""
    kind: str = ""


def find_sets(path: Path) -> list[Path]:
    """Return the folders of the sets in a path: one set, its labels, or a folder of sets."""
    if path.name == LABELS_FILE:
        return [path.parent]
    if (path / LABELS_FILE).is_file():
        return [path]
    return sorted(file.parent for file in path.glob(f"*/{LABELS_FILE}"))


def read_set(folder: Path) -> list[Picture]:
    """Read and check a set's labels."""
    file = folder / LABELS_FILE
    try:
        entries = json.loads(file.read_bytes())
    except (ValueError, RecursionError) as error:
        raise DataError(f"{file}: not JSON ({error})") from error
    if not entries or not isinstance(entries, dict):
        raise DataError(f"{file}: it must map the name of each picture to its labels")
    pictures = []
    for name, entry in entries.items():
        fields = _checked(entry, ("words",), f"{file}, {name}")
        words = [_label(w, f"{file}, {name}, word {n}") for n, w in enumerate(fields["words"], 1)]
        complete, kind = fields.get("complete", False), fields.get("kind", "")
        if not (path := folder / "images" / name).is_file():
            raise DataError(f"{path}: no such file, though {LABELS_FILE} names it")
        pictures.append(Picture(path, words, complete, kind))
    return pictures


def _label(entry: object, place: str) -> Label:
    fields = _checked(entry, ("box", "family"), place)
    face = [fields["family"], fields.get("weight"), fields.get("italic") and "italic"]
    fields.setdefault("face", " ".join(str(part) for part in face if part))
    fields["box"] = tuple(fields["box"])
    fields["families"] = tuple(filter(None, map(str.strip, fields["family"].split("|"))))
    return Label(**{name: fields[name] for name in Label._fields if name in fields})


def _is_number(value: Any) -> bool:
    return type(value) in (int, float) and abs(value) < 1e9


def _is_box(box: Any) -> bool:
    is_four_numbers = isinstance(box, list) and len(box) == 4 and all(map(_is_number, box))
    return is_four_numbers and box[0] + 1 <= box[2] and box[1] + 1 <= box[3]


_FLAGS = "complete", "italic", "underline", "strikethrough", "small_caps", "vertical"
_RULES: dict[str, tuple[str, Callable[[Any], object]]] = {
    "words": ("a list", lambda value: isinstance(value, list)),
    "box": ("[left, top, right, bottom]", _is_box),
    "color": ("#rrggbb", lambda value: re.fullmatch("#[0-9a-fA-F]{6}", str(value))),
    **dict.fromkeys(
        ("weight", "size_px"), ("a positive number", lambda v: _is_number(v) and v > 0)
    ),
    **dict.fromkeys(("family", "face", "kind", "text"), ("text", lambda v: isinstance(v, str))),
    **dict.fromkeys(_FLAGS, ("true or false", lambda value: value in (True, False))),
}


def _checked(entry: object, needed: tuple[str, ...], place: str) -> dict[str, Any]:
    """Return the fields that are known and not null, or raise DataError for a wrong one."""
    given = entry if isinstance(entry, dict) else {}
    fields = {name: given[name] for name in _RULES if given.get(name) is not None}
    for name in (*needed, *fields):
        meaning, is_valid = _RULES[name]
        if not is_valid(fields.get(name)):
            raise DataError(f'{place}: "{name}" must be {meaning}')
    return fields
