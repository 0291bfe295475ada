"""Scoring pictures that are labelled word by word."""

import json
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from deepfont import DataError, Font, Line, Match, Result
from deepfont.paper.evaluation.labels import Label, Picture, read_set
from deepfont.paper.evaluation.scoring import mark_picture
from deepfont.paper.evaluation.word_scores import Score, score_words

BOX = 10, 20, 110, 50
LOOK = dict.fromkeys(["italic", "underline", "strikethrough", "small_caps", "vertical"], False)
LABEL = Label(
    BOX, ("Lora",), "Lora 400", "plain", "Harbor", 400, size_px=30, color="#000000", **LOOK
)
MATCH = Match("Lora", "Regular", 400, False, 0.99, (), (), None, None)
RUN = Line((10, 18, 400, 52), 0, 30, "#101010", "latin", text="Harbor lights")


def font(match=MATCH, run=RUN, verdict="confident"):
    return Font(verdict, (match,), (run,))


def failures(fonts, *labels):
    marks = mark_picture(
        Picture(Path(), list(labels or [LABEL]), True), Result(None, fonts=fonts), {"Lora", "Inter"}
    )
    return [{name for name, passed in mark.passed.items() if not passed} for mark in marks]


@pytest.mark.parametrize(
    ("change", "failed"),
    [
        ({"size_px": 32.9, "color": "#3f0000"}, set()),
        ({"size_px": 33.1}, {"size", "right"}),
        ({"size_px": None}, {"size", "right"}),
        ({"color": "#410000"}, {"color", "right"}),
        ({"underline": True}, {"lines_drawn", "right"}),
        ({"strikethrough": True}, {"lines_drawn", "right"}),
        ({"small_caps": True}, {"small_caps", "right"}),
        ({"vertical": True}, {"vertical", "right"}),
        ({"text": "HARBOR lights"}, {"text"}),
    ],
)
def test_each_fault_of_a_run_fails_its_own_measure(change, failed):
    assert failures([font(run=replace(RUN, **change))]) == [failed, set()]


@pytest.mark.parametrize(
    ("change", "failed"),
    [
        ({"weight": 500}, set()),
        ({"weight": 600}, {"style", "right"}),
        ({"italic": True}, {"style", "right"}),
        ({"family": "Twin", "same_design": ("Lora",)}, set()),
        ({"family": "Inter"}, {"top1", "top1_known", "top5", "confident_right", "right"}),
    ],
)
def test_each_fault_of_a_match_fails_its_own_measure(change, failed):
    assert failures([font(replace(MATCH, **change))]) == [failed, set()]


@pytest.mark.parametrize("box", [(10, 45, 400, 80), (90, 18, 400, 52), (0, 0, 400, 400)])
def test_the_next_line_the_next_word_or_a_headline_is_not_the_word(box):
    assert {"found", "top1", "size", "right"} <= failures([font(run=replace(RUN, box=box))])[0]


def test_a_face_in_two_fonts_or_two_faces_in_one_are_not_grouped():
    second, third = (LABEL._replace(box=(x, 20, x + 80, 50)) for x in (130, 500))
    far = font(run=replace(RUN, box=(500, 18, 600, 52)))
    assert failures([font(), far], LABEL, second, third)[1:] == [
        set(),
        {"grouped"},
        {"no_extra_fonts"},
    ]
    assert failures([font()], LABEL, LABEL, second._replace(face="Other"))[2] == {"grouped"}


@pytest.mark.parametrize("families", [(), ("Unheard Of",)])
def test_a_font_that_the_model_lacks_must_not_be_confident(families):
    label = LABEL._replace(families=families)
    assert "unknown_not_confident" in failures([font()], label)[0]
    assert (
        not {"unknown_not_confident", "top1_known"} & failures([font(verdict="closest")], label)[0]
    )


@given(st.lists(st.tuples(st.integers(0, 300), st.integers(5, 200)), max_size=6), st.randoms())
def test_a_true_answer_passes_everything_in_any_order(places, rng):
    boxes = [(x, 40 * row, x + width, 40 * row + 30) for row, (x, width) in enumerate(places)]
    labels = [LABEL._replace(box=box, face=str(box)) for box in boxes]
    fonts = [font(run=replace(RUN, box=box)) for box in rng.sample(boxes, len(boxes))]
    marks = mark_picture(Picture(Path(), labels, True), Result(None, fonts=fonts), {"Lora"})
    assert len(marks) == len(labels) + 1
    assert all(all(mark.passed.values()) for mark in marks)


@pytest.fixture
def word_set(typeset, tmp_path):
    """A page whose second label is wrong, and a picture without text."""
    lines = (40, ("Roboto-Black", "Harbor")), (24, ("Caladea-Regular", "The old ferry is back"))
    page, boxes = typeset(*lines, width=400)
    (folder := tmp_path / "pages" / "images").mkdir(parents=True)
    page.save(folder / "café.png")
    page.crop((300, 0, 400, 50)).save(folder / "empty.png")
    words = [
        {"box": boxes[0], "family": "Heebo | Roboto", "kind": "title", "size_px": 40},
        {"box": boxes[1], "family": "Lora", "kind": "body", "color": None, "note": "unread"},
    ]
    labels = {
        "café.png": {"words": words},
        "empty.png": {"words": [], "complete": True, "kind": "paper"},
    }
    (folder.parent / "words.json").write_text(json.dumps(labels, ensure_ascii=False), "utf-8")
    return folder.parent


def test_evaluate_scores_a_set_and_lists_its_misses(run, word_set):
    scores = json.loads(run("evaluate", word_set.parent, "--json").stdout)["pages"]
    expected = {
        "found": 1,
        "right": 0.5,
        "right_title": 1,
        "right_body": 0,
        "no_extra_fonts_paper": 1,
    }
    assert {name: scores["measures"][name]["share"] for name in expected} == expected
    assert (scores["pictures"], scores["measures"]["size"]["count"]) == (2, 1)
    miss, heading, *_ = run("evaluate", word_set / "words.json", "--misses").stdout.splitlines()
    assert miss.startswith(f"{word_set / 'images' / 'café.png'} [top1")
    assert "is Lora; got 'The old ferry is back' in Caladea Regular" in miss
    assert heading.startswith("pages: 2 pictures")


def test_evaluate_names_what_it_cannot_do(run, word_set):
    assert "do not apply" in run("evaluate", word_set, "--augment", "all").stderr
    assert "--misses needs" in run("evaluate", word_set / "images", "--misses").stderr
    (word_set / "images" / "empty.png").write_text("torn")
    result = run("evaluate", word_set, "--json")
    measures = json.loads(result.stdout)["pages"]["measures"]
    assert (measures["no_error"]["share"], measures["no_extra_fonts"]["share"]) == (0.5, 0)
    assert "empty.png: not an image" in result.stderr
    (word_set / "images" / "café.png").unlink()
    result = run("evaluate", word_set)
    assert (result.exit_code, result.stderr.count("café.png")) == (1, 1)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_labels_may_be_saved_as_windows_saves_them(word_set, encoding):
    clean, file = read_set(word_set), word_set / "words.json"
    file.write_text(file.read_text("utf-8") + "\r\n", encoding)
    assert read_set(word_set) == clean


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"a.png": ', "not JSON"),
        ("[1]", "must map the name of each picture"),
        ('{"a.png": []}', 'a.png: "words" must be a list'),
        ('{"a.png": {"words": [{"box": [0, 0, 9, 9]}]}}', 'word 1: "family" must be text'),
        ('{"a.png": {"words": [{"box": [9, 0, 0, 9], "family": ""}]}}', '"box" must be'),
        ('{"a": {"words": [{"box": [0, 0, 9, 9], "family": "", "color": "red"}]}}', "#rrggbb"),
        ('{"a": {"words": [{"box": [0, 0, 9, 9], "family": "", "size_px": NaN}]}}', "positive"),
    ],
)
def test_bad_labels_are_refused_with_their_place(tmp_path, text, cause):
    (tmp_path / "words.json").write_text(text)
    with pytest.raises(DataError, match=cause):
        read_set(tmp_path)


def test_a_family_may_be_typed_in_any_letter_case(identifier, draw, tmp_path):
    (image := draw()).save(path := tmp_path / "a.png")
    labels = [Label((20, 22, image.width - 20, 60), (n,), n) for n in ("CALADEA", "caladea")]
    measures = score_words(identifier, [Picture(path, labels, True)], pytest.fail).measures
    assert measures["top1_known"] == measures["grouped"] == Score(2, 1)
