"""The built-in commercial faces. STIX was drawn to match Times, so it stands in for that here."""

import json

import pytest

from deepfont import DataError, FontIdentifier
from deepfont.fonts.families import known_families


@pytest.fixture(scope="module")
def line(draw):
    return draw("STIXGeneral", "Grumpy wizards make a toxic brew")


@pytest.fixture(scope="module")
def open_only():
    return FontIdentifier(open_only=True)


def test_a_commercial_match_has_its_license_and_free_alternatives(identifier, line):
    matches = {match.family: match for match in identifier.identify(line).fonts[0].matches}
    times = matches["Times"]
    assert (times.license, times.url) == ("proprietary", None)
    assert times.free_alternatives[0] == "Nimbus Roman"
    assert "Nimbus Roman" in times.same_design
    for match in matches.values():
        assert bool(match.free_alternatives) == (match.license in ("proprietary", "freeware"))


def test_open_only_names_the_open_twin(identifier, open_only, line):
    commercial = {name for name, family in known_families().items() if not family.is_open}
    assert set(open_only.faces) == {f for f in identifier.faces if f.family not in commercial}
    matches = open_only.identify(line, top=20).fonts[0].matches
    assert not commercial & {match.family for match in matches}
    assert any("Times" in match.same_design for match in matches[:3])


def test_open_only_cannot_be_limited_to_a_commercial_family():
    with pytest.raises(DataError, match="Verdana"):
        FontIdentifier(families=["Verdana"], open_only=True)


def test_the_command_takes_open_only(run, open_only, line, tmp_path):
    line.save(path := tmp_path / "line.png")
    (font,) = json.loads(run("identify", "--jsonl", "--open-only", path).stdout)["fonts"]
    expected = open_only.identify(line).fonts[0].matches
    assert [match["family"] for match in font["matches"]] == [match.family for match in expected]


def test_licenses_say_what_is_open_and_what_is_only_free_of_charge(identifier, open_only):
    families, named = known_families(), {face.family for face in open_only.faces}
    assert {"Gulim", "Charter", "Utopia", "Google Sans", "Chunk Five"} <= named
    assert (families["Lemon Milk"].license, "Lemon Milk" in named) == ("freeware", False)
    assert "Arial Black" not in {face.name for face in identifier.faces}
