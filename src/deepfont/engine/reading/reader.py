"""Reading lines: a rough frame from the ink, then a better one from the network if needed."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import cv2

from deepfont.engine.model.folder import Model
from deepfont.engine.reading.bullets import without_bullet
from deepfont.engine.reading.columns import read_columns
from deepfont.engine.reading.crops import Crop
from deepfont.engine.reading.ink import ground_level
from deepfont.engine.reading.reframing import better_frame, frame_with_ascenders, is_lowercase
from deepfont.engine.reading.rules import unstruck
from deepfont.engine.reading.runs import Reading
from deepfont.io.frames import Frame
from deepfont.io.pixels import Gray

Read = Callable[[Sequence[Crop]], list[Reading | None]]
"""The second stage: it reads the main line in each crop, or finds that the crop has no text."""
_Look = tuple[Crop, Gray, Frame]
_Lines = dict[int, Reading]  # The key is the number of the line's crop.

MOST_REFRAMES = 2
# Some fonts are drawn as light letters on dark blocks, so a swapped ink can pass for text. It shows
# in less clarity than this, and is undone if that raises the clarity by this much.
MURKY, MUCH_CLEARER = 0.58, 0.2
WORSE = 0.08  # A new frame that loses this much clarity is given up.


@dataclass(frozen=True, slots=True)
class Reader:
    """Reads in rounds. Each round gives the encoder all the lines that need the same thing."""

    model: Model

    def __call__(self, crops: Sequence[Crop], *, sure_of_ink: bool = False) -> list[Reading | None]:
        """Read the main line in each crop. Unless `sure_of_ink`, ink and ground may be swapped."""
        found = self._lines(dict(enumerate(crops)), sure_of_ink=sure_of_ink)
        murky = {
            number: line.crop.swapped()
            for number, line in found.items()
            if not sure_of_ink and _is_murky(line)
        }
        for number, line in self._lines(murky, sure_of_ink=True).items():
            if line.columns.clarity > found[number].columns.clarity + MUCH_CLEARER:
                found[number] = line
        return [found.get(number) for number in range(len(crops))]

    def _lines(self, crops: dict[int, Crop], *, sure_of_ink: bool) -> _Lines:
        found: _Lines = {}
        for attempt in range(2):  # If a crop's main band is no text, all of its ink is tried.
            looks = {
                number: (crop, crop.ink, Frame.around(crop.boxes[attempt]))
                for number, crop in crops.items()
                if number not in found and attempt < len(crop.boxes)
            }
            if not (lines := self._read(looks)):
                break
            lines = self._well_framed(self._upright(lines if sure_of_ink else self._bright(lines)))
            lines = self._unstruck(self._with_room_above(lines))
            found |= {n: without_bullet(line) for n, line in lines.items() if line.columns.has_text}
        return found

    def _read(self, looks: dict[int, _Look]) -> _Lines:
        if not looks:
            return {}
        cuts = [frame.cut(ink, ground_level(ink)) for _, ink, frame in looks.values()]
        described = zip(looks.items(), read_columns(self.model, cuts), strict=True)
        return {number: Reading(*look, columns) for (number, look), columns in described}

    def _bright(self, lines: _Lines) -> _Lines:
        """Swap ink and ground where the network says that the letters are the darker."""
        return lines | self._read(
            {
                number: (line.crop, cv2.bitwise_not(line.ink), line.frame)
                for number, line in lines.items()
                if line.columns.inverted
            }
        )

    def _upright(self, lines: _Lines) -> _Lines:
        """Turn a line that looks upside down, unless it then looks more so, as a steep one may."""
        turned = self._read(
            {
                number: (line.crop, line.ink, line.frame.turned())
                for number, line in lines.items()
                if line.columns.upside_down
            }
        )
        return lines | {
            number: min(lines[number], line, key=lambda way: way.columns.flips[:, 0].mean())
            for number, line in turned.items()
        }

    def _well_framed(self, lines: _Lines) -> _Lines:
        """Frame the lines again where the network saw them, for as long as that helps."""
        changed = lines
        for _ in range(MOST_REFRAMES):
            looks = {
                number: (line.crop, line.ink, frame)
                for number, line in changed.items()
                if (frame := better_frame(line))
            }
            changed = {
                number: line
                for number, line in self._upright(self._read(looks)).items()
                if line.columns.clarity >= lines[number].columns.clarity - WORSE
            }
            lines = lines | changed
        return lines

    def _with_room_above(self, lines: _Lines) -> _Lines:
        """Small letters that fill their frame look like capitals, so they get a taller one."""
        looks = {
            number: (line.crop, line.ink, frame)
            for number, line in lines.items()
            if (frame := frame_with_ascenders(line))
        }
        return lines | {n: line for n, line in self._read(looks).items() if is_lowercase(line)}

    def _unstruck(self, lines: _Lines) -> _Lines:
        """Erase any rule through the letters, and read them without it."""
        erased = {number: found for number, line in lines.items() if (found := unstruck(line))}
        read = self._read({n: (line.crop, line.ink, line.frame) for n, line in erased.items()})
        return lines | {
            number: replace(line, struck=erased[number].struck)
            for number, line in read.items()
            if line.columns.clarity >= lines[number].columns.clarity - WORSE
        }


def _is_murky(line: Reading) -> bool:
    columns = line.columns
    enough = columns.letters.sum() > 4 and columns.script == columns.alphabet.script
    return bool(enough and columns.clarity < MURKY)
