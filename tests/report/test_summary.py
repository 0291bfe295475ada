"""`identify --summary`."""

import csv
import io
import json
from dataclasses import replace

import pytest

from deepfont import Font, Line, Match, Result, Word, summarize
from deepfont.report.names import bold_and_italic


def font(words, size, verdict="confident", script="latin", **probabilities):
    matches = tuple(
        Match(family, "Regular", 400, False, probability, (), (), None, None)
        for family, probability in probabilities.items()
    )
    box = 0, 0, 9, 9
    line = Line(box, 0, 2 * size, "#000000", script, size, words=(Word(box, "a"),) * words)
    return Font(verdict, matches, (line,))


def test_pages_are_pooled_by_their_words():
    both = summarize(
        [
            Result("a.pdf", 1, fonts=(font(60, 11.1, Lora=1), font(10, 20, Inter=0.9, Lora=0.1))),
            Result("a.pdf", 2, error="damaged"),
            Result("a.pdf", 3, fonts=(font(20, 10.7, "likely", Domine=0.55, Lora=0.4),)),
            Result("a.pdf", 4, fonts=(font(10, 8, Lora=0.9),)),
            Result("b.pdf", 1, fonts=(font(100, 9, "likely", Domine=0.55, Lora=0.4),)),
        ]
    )
    first, second = both.documents
    assert (first.pages, first.errors, first.words) == (3, 1, 100)
    lora, inter = first.fonts
    assert (lora.family, lora.share, lora.sizes_pt) == ("Lora", 0.9, (11, 8))
    assert (lora.page_numbers, inter.page_numbers) == ((1, 3, 4), (1,))
    assert lora.probability == pytest.approx((60 + 8 + 9) / 90, abs=1e-4)
    assert second.fonts[0].family == "Domine"
    assert (both.path, [font.share for font in both.fonts]) == (None, [0.5, 0.45, 0.05])
    assert repr(first) == "<Summary of a.pdf: 3 pages, 100 words, 1 error, 2 fonts>"
    assert ">Lora Regular</td>" in both._repr_html_()


def test_a_pdfs_names_part_its_fonts_and_other_scripts_are_not_named():
    fonts = [replace(font(5, 9, Lora=0.9), embedded_name=name) for name in ("Lora-Regular", "Zed")]
    summary = summarize(Result("a", fonts=(*fonts, font(0, 9, "closest", "arabic", Lora=0))))
    assert [(f.embedded_name, f.family, f.unnamed_script) for f in summary.fonts] == [
        ("Lora-Regular", "Lora", None),
        ("Zed", "Lora", None),
        (None, None, "arabic"),
    ]


def test_the_command_writes_tables_json_and_csv(run, draw, tmp_path):
    paths = tmp_path / "a.tif", tmp_path / "b.png"
    draw().save(paths[0], save_all=True, append_images=[draw()], dpi=(144, 144))
    draw().save(paths[1])
    table = run("identify", *paths, "--summary").stdout
    assert all(text in table for text in ("a.tif: 2 pages, 6 words", " 1-2 ", "All 2 documents"))
    records = json.loads(run("identify", *paths, "--summary", "--json").stdout)
    (everywhere,) = records[-1]["fonts"]
    assert (everywhere["family"], everywhere["documents"], everywhere["pages"]) == ("Caladea", 2, 3)
    assert everywhere["sizes_pt"] + everywhere["sizes_px"] == pytest.approx([20, 40], abs=1)
    for name in ["out.csv", "out.json"] * 2:
        assert run("identify", *paths, "--summary", "-o", tmp_path / name).exit_code == 0
    assert json.loads((tmp_path / "out.json").read_text()) == records
    rows = list(csv.DictReader(io.StringIO((tmp_path / "out.csv").read_text())))
    assert [row["page_numbers"] for row in rows] == ["1|2", "1", ""]


def test_a_summary_does_not_replace_the_full_results(run, draw, tmp_path):
    draw().save(picture := tmp_path / "a.png")
    run("identify", picture, "-o", tmp_path / "out.json")
    assert run("identify", picture, "--summary", "-o", tmp_path / "out.json").exit_code == 1
    assert run("identify", picture, "--summary", "--hocr").exit_code == 2


def test_an_svgs_bold_is_not_pooled_with_its_regular(identifier):
    svg = b"""<svg xmlns="http://www.w3.org/2000/svg" width="300" height="99" font-family="Lora">
        <text y="30">Three plain words</text><text y="60" font-weight="bold">Bold</text></svg>"""
    assert [(f.name, f.weight, f.words) for f in summarize(identifier.identify(svg)).fonts] == [
        ("Lora (not embedded)", 400, 3),
        ("Lora (Bold, not embedded)", 700, 1),
    ]


@pytest.mark.parametrize("verdict", ["confident", "closest"])
def test_a_faked_bold_counts_and_one_bold_lookalike_does_not(verdict):
    plain = replace(font(5, 9, verdict, Lora=0.9, Inter=0.01), embedded_name="Lora-Regular")
    bold = tuple(replace(match, style="Bold", weight=700) for match in plain.matches)
    faked = replace(plain, matches=bold)
    odd = replace(plain, verdict="closest", matches=(bold[1], plain.matches[0]))
    assert [bold_and_italic(f)[0] for f in (plain, faked, odd)] == [False, True, False]
    assert [(f.name, f.words) for f in summarize(Result("a", fonts=(plain, faked, odd))).fonts] == [
        ("Lora-Regular", 10),
        ("Lora-Regular (matched as Lora Bold)", 5),
    ]
