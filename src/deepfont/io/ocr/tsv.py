"""The pages and words of Tesseract's TSV."""

from deepfont.errors import DataError
from deepfont.io.ocr.words import NotOcrError, OcrPage, OcrWord, corner_and_size

BOX = "left", "top", "width", "height"
PAGE_LEVEL, WORD_LEVEL = "1", "5"


class Table:
    """The rows of a TSV file. Tesseract quotes nothing, so a quotation mark is only text."""

    def __init__(self, data: bytes) -> None:
        self.lines = data.splitlines(keepends=True)
        self.heads = self._cells(0)
        if not {"level", "page_num", *BOX, "text"} <= set(self.heads):
            raise NotOcrError("not hOCR, ALTO, or Tesseract's TSV with its header and its tabs")

    def _cells(self, place: int) -> list[str]:
        return [
            cell.strip() for cell in self.lines[place].decode("utf-8-sig", "replace").split("\t")
        ]

    def pages(self) -> list[OcrPage]:
        """Read the pages. A table that was cut down to its words states no sizes."""
        pages: dict[str, OcrPage] = {}
        for place in range(1, len(self.lines)):
            if not any(cells := self._cells(place)):
                continue
            # Editors drop the tab before an empty `text`.
            if not self.heads.index("text") <= len(cells) <= len(self.heads):
                raise DataError(
                    f"line {place + 1} has {len(cells)} columns, and the header has "
                    f"{len(self.heads)}: the file is damaged or cut short"
                )
            row = dict.fromkeys(self.heads, "") | dict(zip(self.heads, cells, strict=False))
            box = corner_and_size([row[n] for n in BOX], f"line {place + 1}: {', '.join(BOX)}")
            size = box[2:] if row["level"] == PAGE_LEVEL else None
            page = pages.setdefault(row["page_num"], OcrPage(size, []))
            if row["level"] == WORD_LEVEL and row["text"]:
                page.words.append(OcrWord(box, row["text"], place))
        return list(pages.values())
