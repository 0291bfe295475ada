"""The pictures in an HTML report. Workers leave them in a folder, and the report takes them up."""

import base64
import hashlib
import os
from functools import partial
from html import escape
from pathlib import Path
from typing import NamedTuple

from PIL import Image

from deepfont.batch.tasks import Task
from deepfont.check.audit import CheckedPage, check_page
from deepfont.check.brand import Brand
from deepfont.io.files import replacing
from deepfont.io.pixels import Pixels, resize
from deepfont.report.plot import outline
from deepfont.report.text import printable
from deepfont.results import Result

MOST_PIXELS = 1_500_000
MOST_BADGES = 3  # So many of a font's runs carry its number.


class Pictures(NamedTuple):
    """The pages that did not pass, in a temporary folder."""

    folder: Path
    brand: Brand

    def kept_by(self, task: Task) -> Task:
        """Return a task that also saves its pictures."""
        return task.drawing(partial(self._save, task.name))

    def figure(self, path: str, page: CheckedPage) -> str:
        """Return HTML for a page with its runs outlined, and numbered in `worst_first` order."""
        result = page.result
        width, height = result.width or 1, result.height or 1
        data = base64.b64encode(self._path(path, result).read_bytes()).decode()
        shapes, badges = [], []
        for number, finding in enumerate(page.worst_first, 1):
            outlines = [outline(line, max(2, width / 400)) for line in finding.lines]
            for points in outlines:
                corners = " ".join(f"{x:.0f},{y:.0f}" for x, y in points)
                shapes.append(f'<polygon class="{finding.status}" points="{corners}"/>')
            for points in outlines[: 1 if finding.status == "on-brand" else MOST_BADGES]:
                x, y = (points[0] / (width, height)).clip(0, 1)
                place = f"left:{x:.1%};top:{y:.1%}"
                badges.append(f'<b class="badge {finding.status}" style="{place}">{number}</b>')
        return (
            f'<figure style="max-width:{width}px"><img alt="{escape(printable(result.name))}" '
            f'src="data:image/jpeg;base64,{data}">'
            f'<svg viewBox="0 0 {width} {height}" preserveAspectRatio="none">'
            f"{''.join(reversed(shapes))}</svg>{''.join(reversed(badges))}</figure>"
        )

    def _save(self, path: str, result: Result, pixels: Pixels) -> None:
        if check_page(result, self.brand).outcome != "on-brand":
            scale = min(1, (MOST_PIXELS / (len(pixels) * pixels.shape[1])) ** 0.5)
            image = Image.fromarray(resize(pixels, max(1, round(len(pixels) * scale))))
            with replacing(self._path(path, result)) as draft:
                image.save(draft, quality=80)

    def _path(self, path: str, result: Result) -> Path:
        return self.folder / f"{hashlib.sha256(os.fsencode(path)).hexdigest()}.{result.page}.jpg"
