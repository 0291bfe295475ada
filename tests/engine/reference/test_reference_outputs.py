"""The stored results for a dozen pictures, so that any change in results shows in review.

After a change that is meant, store the new ones:
python tests/engine/reference/test_reference_outputs.py
"""

import json
from pathlib import Path

import pytest

from deepfont import FontIdentifier

HERE = Path(__file__).parent
STORED = HERE / "outputs.json"
PICTURES = sorted([*HERE.glob("images/*"), *HERE.parents[2].glob("examples/*.png")])


def outline(result):
    """Return what must stay the same, and then the numbers that processors round differently."""
    fonts = [
        {
            "font": f"{font.matches[0].family}, {font.matches[0].style}",
            "probability": round(font.matches[0].probability, 2),
            "runs": [
                {
                    "row": run.row,
                    "script": run.script,
                    "lines": "under" * run.underline + "through" * run.strikethrough,
                    "size": run.size_px,
                    "box": " ".join(map(str, run.box)),
                    "color": run.color,
                }
                for run in font.lines
            ],
        }
        for font in result.fonts
    ]
    return sorted(fonts, key=lambda font: font["font"])


def loosely(font):
    runs = [
        run
        | {
            "size": pytest.approx(run["size"], rel=0.03),
            "box": pytest.approx(list(map(int, run["box"].split())), abs=0.15 * run["size"] + 1),
            "color": pytest.approx(list(bytes.fromhex(run["color"][1:])), abs=12),
        }
        for run in font["runs"]
    ]
    return font | {"probability": pytest.approx(font["probability"], abs=0.1), "runs": runs}


def exactly(font):
    runs = [
        run
        | {"box": list(map(int, run["box"].split())), "color": [*bytes.fromhex(run["color"][1:])]}
        for run in font["runs"]
    ]
    return font | {"runs": runs}


@pytest.mark.parametrize("picture", PICTURES, ids=lambda path: path.name)
def test_a_picture_gives_its_stored_result(identifier, picture):
    stored = json.loads(STORED.read_text("utf-8"))[picture.name]
    assert list(map(exactly, outline(identifier.identify(picture)))) == list(map(loosely, stored))


if __name__ == "__main__":
    fresh = FontIdentifier()
    outputs = {path.name: outline(fresh.identify(path)) for path in PICTURES}
    STORED.write_text(json.dumps(outputs, indent=1) + "\n", "utf-8")
