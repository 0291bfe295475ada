"""Where the plots of a batch go, without replacing any file but an earlier plot."""

import os
import re
from collections import Counter
from collections.abc import Collection
from itertools import takewhile
from pathlib import Path

from deepfont.batch.tasks import Task
from deepfont.errors import DataError
from deepfont.io.pixels import Pixels
from deepfont.report.drawings import check_drawing, save_drawing
from deepfont.report.plot import Mark, draw_plot, plot
from deepfont.results import Result

SUFFIXES = (".png", ".jpg", ".jpeg", ".webp")
PAGE_NUMBER = re.compile(r"\.p\d+(?=\.\w+$)")


def with_plots(tasks: list[Task], target: Path) -> list[Task]:
    """Give each task a place for its plots, in the file or folder `target`.

    Raises DataError if a plot's name is in use.
    """
    names = dict.fromkeys(task.name for task in tasks)
    if target.suffix.lower() in SUFFIXES and not target.is_dir():
        if len(tasks) > 1:
            raise DataError(f"{target}: for several images, --plot takes a folder")
        paths = {tasks[0].name: target}
    elif target.exists() and not target.is_dir():
        raise DataError(f"{target}: --plot takes a folder, or a PNG, JPEG or WebP file")
    else:
        paths = _paths_in(target, names)
    inputs, firsts = set(map(os.path.realpath, names)), set(paths.values())
    later_pages = [
        path
        for folder in {first.parent for first in firsts}
        for path in folder.glob("*.p[0-9]*")
        if folder / PAGE_NUMBER.sub("", path.name) in firsts
    ]
    for path in [*paths.values(), *later_pages]:
        if os.path.realpath(path) in inputs:
            raise DataError(f"{path}: the plot would overwrite this input")
        check_drawing(path)
    return [task._replace(plot=paths[task.name]) for task in tasks]


def save_plot(
    task: Task, result: Result, pixels: Pixels | None, marks: list[Mark] | None = None
) -> Result:
    """Save a page's plot, if its task wants one. From the second page on, it is numbered."""
    if (path := task.plot) and pixels is not None:
        if result.page > 1:
            path = path.with_suffix(f".p{result.page}{path.suffix}")
        save_drawing(draw_plot(pixels, marks) if marks else plot(pixels, result), path)
    return result


def _paths_in(folder: Path, names: Collection[str]) -> dict[str, Path]:
    """Name a plot for each input. Those that would share a name are numbered.

    A file's plot keeps the file's folders, below the deepest one that holds all the files.
    """
    parents = {
        name: Path(os.path.abspath(name)).parent.parts[1:]  # noqa: PTH100 (links are not followed)
        for name in names
        if name != "-" and os.path.isfile(name)  # noqa: PTH113 (it raises no error)
    }
    levels = zip(*parents.values(), strict=False)
    shared = len(list(takewhile(lambda level: len(set(level)) == 1, levels)))
    seen: Counter[str] = Counter()
    paths = {}
    for name in names:
        parent = folder.joinpath(*parents.get(name, ())[shared:])
        stem = "stdin" if name == "-" else Path(name).stem
        seen[key := f"{parent}/{stem}".casefold()] += 1
        paths[name] = parent / f"{stem}.font{seen[key] if seen[key] > 1 else ''}.png"
    return paths
