"""The pages and words of Tesseract's TSV."""

import re

from deepfont.annotate.ocr.words import NotOcrError, OcrPage, OcrWord, corner_and_size, numbers
from deepfont.errors import DataError

BOX = "left", "top", "width", "height"
PAGE_LEVEL, WORD_LEVEL = 1, 5
QUOTED = re.compile(r'^"(.*)"$')


class Table:
    """The rows of a TSV file. Tesseract quotes nothing, so no value spans a tab or a line end."""

    def __init__(self, data: bytes) -> None:
        self.lines = data.splitlines(keepends=True)
        self.heads = [head.lower() for head in self._cells(0)]
        if not {"level", "page_num", *BOX, "text"} <= set(self.heads):
            raise NotOcrError("not hOCR, ALTO, or Tesseract's TSV with its header and its tabs")

    def _cells(self, place: int) -> list[str]:
        """Return a row's values, without the quotes that a spreadsheet may have put around them."""
        cells = self.lines[place].decode("utf-8-sig", "replace").split("\t")
        return [QUOTED.sub(r"\1", cell.strip()) for cell in cells]

    def pages(self) -> list[OcrPage]:
        """Read the pages. A table that was cut down to its words states no sizes."""
        pages: dict[float, OcrPage] = {}
        for place in range(1, len(self.lines)):
            if not any(cells := self._cells(place)):
                continue
            where = f"line {place + 1}"
            # Editors drop the tab before an empty `text`.
            if not self.heads.index("text") <= len(cells) <= len(self.heads):
                raise DataError(
                    f"{where} has {len(cells)} columns, and the header has "
                    f"{len(self.heads)}: the file is damaged or cut short"
                )
            row = dict.fromkeys(self.heads, "") | dict(zip(self.heads, cells, strict=False))
            box = corner_and_size([row[n] for n in BOX], f"{where}: {', '.join(BOX)}")
            level, number = numbers([row["level"], row["page_num"]], 2, f"{where}: level, page_num")
            size = box[2:] if level == PAGE_LEVEL else None
            page = pages.setdefault(number, OcrPage(size, []))
            if level == WORD_LEVEL and row["text"]:
                page.words.append(OcrWord(box, row["text"], place))
        return list(pages.values())
