"""The units of work in a batch."""

from collections.abc import Container
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple


@dataclass(frozen=True, slots=True)
class PageRanges(Container[int]):
    """Page numbers, such as those that `--pages` names."""

    ranges: tuple[range, ...]

    def __contains__(self, number: object) -> bool:
        return any(number in pages for pages in self.ranges)


class Task(NamedTuple):
    """An input, or some of its pages."""

    name: str
    data: bytes | None = None
    """The content, if `name` is a pipe."""
    pages: Container[int] | None = None
    stamp: str = ""
    """Text that changes whenever the input does."""
    store_path: str | None = None
    """The path within an object store, if `name` is a URI."""
    error: str | None = None
    """Why the input cannot be read, if listing it showed that."""
    unread: bool = False
    """Whether it was found in a folder, and is a kind of document or picture that is not read."""
    plot: Path | None = None
    """Where to save the plot of its first page."""
