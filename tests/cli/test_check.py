"""`deepfont check` and `deepfont similar`."""

import json
import re

import pytest
from PIL import Image

import deepfont

TEXT = "Grumpy wizards make a toxic brew for the jovial queen"


@pytest.fixture(scope="module")
def check(run, font_folder, typeset, tmp_path_factory):
    """Check a page with a line in each of some fonts against a brand's."""

    def check(brand, names, *flags):
        folder = tmp_path_factory.mktemp("check")
        deepfont.index(font_folder(*brand), folder / "brand")
        typeset(*((24, (name, TEXT)) for name in names))[0].save(folder / "page.png")
        return run("check", folder / "page.png", "--catalog", folder / "brand", *flags)

    return check


def statuses(result):
    fonts = json.loads(result.stdout)["fonts"]
    return {ln["row"]: (f["status"], f["matches"][0]["family"]) for f in fonts for ln in f["lines"]}


def test_a_page_in_the_brands_fonts_passes(check):
    result = check(["cmti10", "Roboto-Regular"], ["cmti10", "Roboto-Regular", "Roboto-Bold"])
    assert (result.exit_code, result.stderr) == (
        0,
        "Runs of text: 0 off-brand, 0 unsure, 3 on-brand\n",
    )


def test_off_brand_text_is_named_drawn_and_exits_with_3(check, tmp_path):
    result = check(["cmtt10"], ["cmtt10", "Caladea-Regular"], "--plot", tmp_path / "report.png")
    assert result.exit_code == 3
    assert re.search("off-brand .*Caladea Regular", result.stdout)
    colors = {color for _, color in Image.open(tmp_path / "report.png").getcolors(1 << 20)}
    assert {(0xD1, 0x24, 0x2F), (0x1A, 0x7F, 0x37)} <= colors


def test_lookalikes_on_one_page_are_told_apart(check):
    names = ["Roboto-Regular", "SourceSansPro-Regular", "Roboto-Regular"]
    found = statuses(check(["Roboto-Regular"], names, "--jsonl"))
    assert [found[row][0] for row in range(3)] == ["on-brand", "off-brand", "on-brand"]


def test_a_bad_input_exits_with_1(check):
    assert check(["cmtt10"], ["cmtt10"], "gone.png").exit_code == 1


def similar(run, *words):
    return [
        entry["family"] for entry in json.loads(run("similar", "--json", *words).stdout)["similar"]
    ]


def test_similar_gives_other_designs_of_the_same_kind(run):
    nearest = similar(run, "jetbrains", "MONO")
    assert len(nearest) == 5
    assert "JetBrains Mono" not in nearest
    assert sum("Mono" in name or "Code" in name for name in nearest) >= 3
    assert "Liberation Sans" not in similar(run, "Arimo")


def test_a_commercial_name_or_a_file_gives_its_free_alternatives(run, fonts):
    assert similar(run, "Arial")[0] == "Liberation Sans"
    assert similar(run, fonts["cmtt10"], "--top", 1)[0] in (
        "CMU Typewriter Text",
        "Latin Modern Mono",
    )


def test_similar_explains_what_it_cannot_find(run, tmp_path):
    (torn := tmp_path / "torn.ttf").write_text("no font")
    assert "did you mean 'Roboto'" in run("similar", "Robbotto").stderr
    assert "no such file" in run("similar", tmp_path / "gone.otf").stderr
    assert "not a font file" in run("similar", torn).stderr
