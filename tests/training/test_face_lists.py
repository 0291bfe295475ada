"""Lists of faces that are stored anywhere."""

import json

import pytest

from deepfont import DataError
from deepfont.fonts.faces import Face, FaceFile
from deepfont.training.face_lists import read_face_list, write_face_list

FACE = Face("Café Sans", "Condensed Bold", 700, False)
ENTRY = {**FACE._asdict(), "file": "fonts/a.ttf"}


def test_a_list_comes_back_as_it_was_written(tmp_path):
    files = [FaceFile(FACE, tmp_path / "a.ttc", 2, (("wght", 700), ("wdth", 75.5)))]
    write_face_list(tmp_path / "list.json", files)
    assert read_face_list(tmp_path / "list.json") == files


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_typed_list_has_paths_from_its_own_folder(tmp_path, encoding):
    (path := tmp_path / "list.json").write_text(json.dumps([ENTRY], ensure_ascii=False), encoding)
    assert read_face_list(path) == [FaceFile(FACE, tmp_path / "fonts/a.ttf")]


@pytest.mark.parametrize(
    "content",
    [
        ENTRY,
        [{"family": "Acme"}],
        [ENTRY | {"weight": "bold"}],
        [ENTRY | {"axes": {"wdth": "n/a"}}],
    ],
)
def test_a_bad_list_is_named(tmp_path, content):
    (path := tmp_path / "list.json").write_text(json.dumps(content))
    with pytest.raises(DataError, match=r"list\.json: not a list of faces"):
        read_face_list(path)
