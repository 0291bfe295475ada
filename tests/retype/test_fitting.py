"""The fit recovers how a run was set, and refuses a run that it cannot set again."""

import cmath
import math
from dataclasses import replace

import cv2
import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from PIL import Image, ImageChops, ImageColor, ImageDraw, ImageFilter

from deepfont.results import Alternative, Font, Line, Match
from deepfont.retype.runs import candidates_for


@settings(max_examples=8, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.integers(30, 64), st.sampled_from([0, -0.03, 0.04, 0.2]), st.sampled_from([0, 0.2]))
def test_size_spacing_place_and_color_are_recovered_over_a_gradient(new_poster, size, gap, space):
    poster = new_poster()
    poster.cover(Image.linear_gradient("L").rotate(90).resize(poster.image.size), "#70b0d0")
    poster.write("Harbor days", size=size, spacing=gap, word_spacing=space)
    retyping = poster.fit()
    own = retyping.runs[0].live
    assert own.size == pytest.approx(size, rel=0.02)
    assert own.letter_spacing == pytest.approx(gap, abs=0.01)
    assert own.word_spacing == pytest.approx(space, abs=0.03)
    assert own.origin == pytest.approx(40 + 110j, abs=0.7)
    assert (own.angle, own.kerns, own.effect, own.gradient) == (0, (), None, ())
    assert math.dist(ImageColor.getrgb(own.color), (32, 32, 96)) < 6
    assert retyping.runs[0].overlap > 0.85
    assert poster.difference(retyping.png(every_run=True)).mean() < 0.8


@pytest.mark.parametrize("angle", [12, 90, 180])
def test_turned_text_is_fitted_and_drawn(new_poster, angle):
    poster = new_poster((300, 300))
    poster.write("Tickets", (70, 165), distort=lambda ink: ink.rotate(angle, Image.BICUBIC))
    turn = cmath.rect(1, -math.radians(angle))
    corners = [150 + 150j + turn * c for c in (-82 - 26j, 78 - 26j, 78 + 19j, -82 + 19j)]
    polygon = tuple((round(c.real), round(c.imag)) for c in corners)
    line = replace(poster.found[0].lines[0], angle=angle + 1, polygon=polygon)
    poster.found[0] = replace(poster.found[0], lines=(line,))
    retyping = poster.fit()
    assert retyping.runs[0].live.angle % 360 == pytest.approx(angle, abs=0.2)
    assert poster.difference(retyping.png(every_run=True)).mean() < 0.6


def test_a_single_letter_is_not_left_tilted(poster):
    poster.write("H", (40, 150), 120, angle=4)
    assert poster.fit().runs[0].live.angle == pytest.approx(0, abs=0.3)


@pytest.mark.parametrize(("face", "said"), [("Bold", 400), ("Medium", 700), ("Regular", 500)])
def test_the_neighboring_weights_are_tried(poster, face, said):
    poster.write("Summer fair", face=f"Roboto-{face}", weight=said)
    assert poster.fit().runs[0].live.font.face.style == face


@pytest.mark.parametrize(
    ("text", "read"),
    [
        ("the eleventh annual", "ehe elevenlh annual"),
        ("Café “Zoë”, 16–18", 'Cafe "Zoe" 16-18'),
        ("Những chiếc thuyền", "Nhung chiec thuyen"),
        ("Insist on hello", "lnsist on heIlo"),
        ("Ian and McIntyre ltd", "Ian and McIntyre ltd"),
        ("modern 2014", "rnodem 2O14"),
        ("PIRATES AHOY", "PIR ATESAHoY"),
        ("Big summer", "Bg summmer"),
    ],
)
def test_misread_letters_are_corrected(poster, text, read):
    poster.write(text, read=read)
    assert poster.fit().runs[0].text == text


def test_a_stand_in_is_named_and_changes_no_right_letter(poster):
    poster.write(text := "Friday June 14 in Lille", face="SourceSansPro-Regular", family="Myriad")
    match = replace(poster.found[0].matches[0], license="proprietary")
    others = (
        Alternative("Lato", "Regular", 400, False),
        Alternative("Roboto", "Regular", 400, False),
    )
    poster.found[0] = replace(poster.found[0], matches=(match,), alternatives=others)
    retyping = poster.fit()
    (run,) = retyping.runs
    assert (run.text, run.live.font.face.family, run.note) == (text, "Roboto", "in place of Myriad")
    left, _, right, _ = run.line.box
    assert [corner.real for corner in run.live.corners[:2]] == pytest.approx([left, right], abs=6)
    poster.image.paste("white", (0, 0, 640, 200))
    assert poster.difference(retyping.ground()).max() < 6


@pytest.mark.parametrize(
    ("distort", "measure", "value"),
    [
        (lambda ink: ink.transform(ink.size, Image.AFFINE, (1, 0.25, -80, 0, 1, 0)), "slant", 0.25),
        (lambda ink: ink.transform(ink.size, Image.AFFINE, (1.25, 0, 0, 0, 1, 0)), "stretch", 0.8),
        (lambda ink: ink.filter(ImageFilter.MaxFilter(5)), "embolden", 4 / 144),
    ],
)
def test_faked_styles_are_measured(poster, distort, measure, value):
    poster.write("Harbor lights", face="Caladea-Regular", family="Caladea", distort=distort)
    assert getattr(poster.fit().runs[0].live, measure) == pytest.approx(
        value, rel=0.25 if measure == "embolden" else 0.08
    )


def test_letters_that_were_kerned_by_hand_keep_their_places(poster):
    def kern(ink):
        ink.paste(ink.crop((300, 0, 1500, 600)), (312, 0))
        return ink

    poster.write("HILL LINE", spacing=0.1, distort=lambda ink: kern(ink.copy()), at=(36, 110))
    (run,) = poster.fit().runs
    assert run.live.kerns
    assert run.overlap > 0.85


def widened(ink):
    disk = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (15, 15))
    return Image.fromarray(cv2.dilate(np.asarray(ink), disk))


def test_a_gradient_an_underline_and_a_shadow_are_kept(new_poster):
    ink = new_poster().write("Grand opening", face="Roboto-Bold")
    graded, ruled, shaded, outlined = (new_poster(ground="#80b0a0") for _ in range(4))
    shaded.cover(ImageChops.offset(ink, 4, 3).filter(ImageFilter.GaussianBlur(2)), "#334640")
    stroke = new_poster().write("Grand opening", face="Roboto-Bold", distort=widened)
    outlined.cover(stroke, "#e02020")
    ImageDraw.Draw(ruled.image).rectangle((42, 115, ink.getbbox()[2], 117), "#202060")
    for poster in (graded, ruled, shaded, outlined):
        style = {
            "color": "#ffffff" if poster is shaded else "#202060",
            "underline": poster is ruled,
        }
        poster.write("Grand opening", face="Roboto-Bold", weight=700, **style)
    ramp = np.linspace((0, 40, 160, 255), (200, 40, 60, 255), 640)[None].repeat(200, 0)
    graded.cover(ink, Image.fromarray(ramp.astype(np.uint8)))
    blank, found = new_poster(ground="#80b0a0"), []
    for poster in (graded, ruled, shaded, outlined):
        retyping = poster.fit()
        found.append(retyping.runs[0].live)
        assert poster.difference(retyping.png(every_run=True)).mean() < 1.2
        assert blank.difference(retyping.ground()).max() < 16
    assert {own.text for own in found} == {"Grand opening"}
    assert (len(found[0].gradient), found[0].gradient_down) == (5, False)
    assert found[1].rules[0] == pytest.approx((5 / 48, 8 / 48), abs=0.02)
    assert found[2].effect.offset * 48 == pytest.approx(4 + 3j, abs=1)
    assert found[3].effect.width * 48 == pytest.approx(7 / 3, abs=0.5)
    assert math.dist(ImageColor.getrgb(found[3].effect.color), (224, 32, 32)) < 12


def test_a_frame_beside_the_letters_is_neither_read_nor_erased(poster):
    left, top, right, bottom = poster.write("STUDIO").getbbox()
    frame = left - 7, top - 7, right + 6, bottom + 6
    ImageDraw.Draw(poster.image).rectangle(frame, outline="#202060", width=3)
    retyping = poster.fit()
    assert retyping.runs[0].text == "STUDIO"
    changed = Image.fromarray(poster.difference(retyping.ground()) > 30).getbbox()
    assert changed == pytest.approx((left, top, right, bottom), abs=2)


def test_runs_of_one_look_on_one_line_become_one(poster):
    poster.write("Starts", (40, 110))
    poster.write("today", (180, 110))
    poster.write("at noon", (420, 110))
    poster.found = [replace(poster.found[0], lines=sum((f.lines for f in poster.found), ()))]
    assert [run.live.text for run in poster.fit().runs] == ["Starts today", "at noon"]


def test_runs_are_not_joined_over_a_short_one_in_another_face(poster):
    poster.write("Plan", (40, 110), row=0)
    poster.write("B", (145, 110), face="Roboto-Bold", weight=700, row=0)
    poster.write("works", (186, 110), row=0)
    first, bold, last = poster.found
    poster.found = [replace(first, lines=first.lines + last.lines), bold]
    assert [run.live.text for run in poster.fit().runs] == ["Plan", "B", "works"]


@pytest.mark.parametrize(
    ("said", "problem"),
    [
        ({"face": "AmaticSC-Regular"}, "fits it badly"),
        ({"family": "Lora"}, "Lora is not on this computer; allow a download with --download"),
        ({"family": "Acme House"}, "Acme House is not on this computer; install it"),
        ({"read": "", "script": "cjk"}, "give them with --ocr"),
        ({"read": "Ж" * 6, "family": "Caladea"}, "Caladea Regular has no 'Ж'"),
        ({"vertical": True}, "vertical"),
        ({"read": "a" * 301}, "over 300 characters"),
        ({"size_px": 4}, "too small"),
        ({"color": "#ffffff"}, "fits it badly"),
    ],
)
def test_a_run_that_cannot_be_set_stays_as_pixels(poster, said, problem):
    poster.write("Harbor", **said)
    retyping = poster.fit()
    assert problem in retyping.runs[0].problem
    assert not poster.difference(retyping.ground()).any()
    assert b"<text" not in retyping.svg()


def test_the_ocr_gives_the_words_of_any_script_unless_it_misread_them(poster):
    rows = ["level page_num block_num par_num line_num word_num left top width height conf text"]
    rows.append("1 1 0 0 0 0 0 0 640 200 -1 ")
    cjk = {"face": "ipaexg", "family": "IPAexGothic", "script": "cjk", "read": ""}
    poster.write("東京の夏祭り", (40, 70), **cjk)
    poster.write("Harbor", (40, 160))
    for box, word in (
        ("40 30 96 46", "東京"),
        ("136 30 192 46", "の夏祭り"),
        ("40 120 150 42", "WW"),
    ):
        rows.append(f"5 1 1 1 1 1 {box} 90 {word}")
    retyping = poster.fit(ocr="\n".join(rows).replace(" ", "\t").encode())
    assert [run.live.text for run in retyping.runs] == ["東京の夏祭り", "Harbor"]
    assert retyping.replaced([("夏", "秋")]).runs[0].text == "東京の秋祭り"


@pytest.mark.parametrize("terms", ["proprietary", "freeware"])
def test_a_font_that_is_not_open_falls_back_on_its_free_alternatives(terms):
    match = Match("Acme", "Bold", 700, False, 1, (), (), terms, None, ("Lato",))
    line = Line((0, 0, 9, 9), 0, 9, "#000000", "latin")
    candidates = candidates_for(Font("confident", (match,), (line,)))
    assert [(face.name, note) for face, note in candidates] == [
        ("Acme Bold", ""),
        ("Lato Bold", "in place of Acme"),
    ]
