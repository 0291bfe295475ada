"""The units of work in a batch."""

from collections.abc import Callable, Container
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from deepfont.results import Result

if TYPE_CHECKING:
    from deepfont.io.pixels import Pixels

Drawer = Callable[[Result, "Pixels"], None]
"""Saves a picture of a page. It is sent to the worker that holds the page's pixels."""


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
    drawers: tuple[Drawer, ...] = ()

    def drawing(self, drawer: Drawer) -> "Task":
        """Return a task that also gives each of its pages to `drawer`."""
        return self._replace(drawers=(*self.drawers, drawer))
