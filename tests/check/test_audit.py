"""`deepfont.check`, with its allowed logos and its table of fonts."""

import io
import json
from dataclasses import replace

import pytest
from PIL import Image, ImageOps

import deepfont
from deepfont.check.audit import check_page
from deepfont.check.findings import checked_file
from deepfont.check.html import with_pictures
from deepfont.io.loading import load_image

LOGO = "Roboto-Black", "Northwind"


@pytest.fixture(scope="module")
def check(identifier):
    """Check some pictures against Caladea."""

    def check(*images, **options):
        files = {}
        for number, image in enumerate(images):
            image.save(file := io.BytesIO(), "PNG")
            files[f"<{number}>.png"] = file.getvalue()
        return deepfont.check(files, "Caladea", identifier=identifier, **options)

    return check


@pytest.fixture(scope="module")
def slide(typeset):
    body = 24, ("Caladea-Regular", "The old ferry crossed the sound again")
    return lambda *lines: typeset(body, *lines, width=600)[0]


def test_a_huge_short_word_is_judged(check, slide):
    assert check(slide((160, ("Roboto-Black", "NEW")))).outcome == "off-brand"


def test_only_a_logos_own_lettering_is_allowed_at_any_size_and_in_any_color(check, slide, draw):
    report = check(
        slide((22, LOGO)),
        ImageOps.invert(slide((60, LOGO))),
        slide((40, ("SourceSansPro-Black", "Northwind"))),
        slide((40, LOGO), (40, ("Roboto-Black", "Southwind"))),
        allow=draw(*LOGO, size=90, ink="navy", mode="RGBA", ground=(0, 0, 0, 0)),
    )
    assert [file.outcome for file in report.files] == ["on-brand"] * 2 + ["off-brand"] * 2
    fonts = json.loads(report.render("json"))[3]["fonts"]
    assert [(f["status"], len(f["lines"])) for f in fonts if f["logo"]] == [("on-brand", 1)]


def test_the_command_takes_a_logo_on_several_cores(run, draw, slide, tmp_path):
    draw(*LOGO, size=90).save(logo := tmp_path / "logo.png")
    slide((30, LOGO)).save(tmp_path / "slide.png")
    assert run("check", tmp_path, "--family", "Caladea", "--allow", logo, "-j2").exit_code == 0


def test_the_fonts_are_summed_up_by_family(check, draw, tmp_path):
    report = check(draw(), draw("Caladea-Bold"), draw("Roboto-Black"))
    assert [(font.name, font.status, font.runs, font.files) for font in report.fonts] == [
        ("Roboto", "off-brand", 1, ("<2>.png",)),
        ("Caladea", "on-brand", 2, ("<0>.png", "<1>.png")),
    ]
    assert (report.passed, report.fonts[1].license) == (False, "OFL-1.1")
    assert repr(report) == "<Report: off-brand, 1 of 3 files did not pass>"
    report.save(tmp_path / "r.html")
    for page in (report._repr_html_(), (tmp_path / "r.html").read_text("utf-8")):
        assert ("&lt;2&gt;.png" in page, "<2>" in page) == (True, False)


def test_an_unidentified_font_is_shown_and_is_not_given_a_lookalikes_name(check, draw):
    report = check(picture := draw("Roboto-Black"))
    result = report.files[0].pages[0].result
    result = replace(result, fonts=(replace(result.fonts[0], verdict="closest"),))
    page = with_pictures(check_page(result, report.brand), load_image(picture))
    report = replace(report, files=(checked_file("a.png", (page,)),))
    assert [(f.name, f.license) for f in report.fonts] == [("Unidentified font", None)]
    assert 'Unidentified font</strong><img class="crop"' in report.render()
    assert "Roboto" not in report.render() + report.render("csv")


def test_a_wrong_call_is_an_error_and_never_a_pass(check, draw, identifier):
    with pytest.raises(deepfont.DataError, match="no files"):
        check()
    with pytest.raises(deepfont.DataError, match="no lettering"):
        check(draw(), allow=[Image.new("RGB", (90, 60), "teal")])
    with pytest.raises(deepfont.DataError, match="the brand's fonts"):
        deepfont.check("a.png", identifier=identifier)


def test_an_svgs_text_is_judged_in_the_style_that_its_css_gives_it(identifier):
    svg = b"""<svg xmlns="http://www.w3.org/2000/svg" width="300" height="150" font-family="Lora">
        <text y="30">Plain words</text><text y="60" font-weight="bold">Bold words</text>
        <text y="90" font-family="Lemon Milk">Other words</text></svg>"""
    report = deepfont.check({"a.svg": svg}, "Lora Bold", strict=True, identifier=identifier)
    assert {font.name: font.status for font in report.files[0].fonts} == {
        "Lora (not embedded)": "off-brand",
        "Lora (Bold, not embedded)": "on-brand",
        "Lemon Milk (not embedded)": "off-brand",
    }
    assert json.loads(report.render("jsonl"))["missing_font_statuses"]["Lora"] == "off-brand"
    assert "<td>Freeware (check its terms)</td>" in report.render()
