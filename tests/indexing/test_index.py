"""A user's own fonts: indexing them, updating the catalog, and matching against it."""

import errno
import json
import logging
import os
import shutil
import string
import threading
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import onnx
import pytest
from fontTools import subset
from fontTools.ttLib import TTFont
from onnx import numpy_helper

import deepfont
from deepfont import DataError, FontError, FontIdentifier, ModelError
from deepfont.engine.catalog import describing, store
from deepfont.engine.catalog.describing import build_catalog
from deepfont.engine.catalog.sources import read_sources
from deepfont.engine.catalog.store import Catalog
from deepfont.engine.model.folder import CATALOG_FILE, ENCODER_FILE, Model
from deepfont.fonts.alphabets import CYRILLIC, GREEK
from deepfont.fonts.folders import scan_folder
from deepfont.fonts.system import system_folders
from deepfont.get.downloads import download_family
from deepfont.indexing.entries import needless_subsets
from deepfont.io.files import DATA

TEXT = "Grumpy wizards make a toxic brew"


def renamed(source, path, family):
    font = TTFont(source)
    for record in font["name"].names:
        if record.nameID in (1, 16):
            record.string = family
    font.save(path)


@pytest.fixture
def folder(font_folder):
    return font_folder("cmtt10", "STIXGeneralItalic", "Roboto-Regular")


@pytest.fixture
def catalog(folder, tmp_path):
    deepfont.index(folder, path := tmp_path / "own.catalog")
    return path


@pytest.fixture
def described(monkeypatch):
    """The faces that are described from now on."""
    calls, describe = [], describing.describe
    monkeypatch.setattr(describing, "describe", lambda *a: calls.append(a) or describe(*a))
    return calls


def best(identifier, image):
    font = identifier.identify(image).fonts[0]
    return font.matches[0].family, font.verdict


def test_own_fonts_are_named_after_their_files_are_gone(run, folder, catalog, draw, tmp_path):
    shutil.rmtree(folder)
    draw("cmtt10", TEXT).save(line := tmp_path / "line.png")
    (font,) = json.loads(run("identify", "--jsonl", "--catalog", catalog, line).stdout)["fonts"]
    assert font["matches"][0]["family"] == "cmtt10"
    assert (font["verdict"], len(font["matches"])) == ("confident", 3)


def test_a_font_outside_the_catalog_gets_only_lookalikes(catalog, draw):
    image = draw("Caladea-Italic", TEXT)
    assert best(FontIdentifier(catalog=catalog), image) == ("STIXGeneral", "closest")
    assert best(FontIdentifier(catalog=catalog, with_builtin=True), image) == (
        "Caladea",
        "confident",
    )


def test_a_renamed_copy_of_a_built_in_font_goes_by_the_users_name(fonts, draw, tmp_path):
    renamed(fonts["Caladea-Regular"], tmp_path / "a.ttf", "Acme <Serif>")
    deepfont.index([tmp_path / "a.ttf"], tmp_path / "own")
    for with_builtin in (False, True):
        identifier = FontIdentifier(catalog=tmp_path / "own", with_builtin=with_builtin)
        assert best(identifier, draw(text=TEXT)) == ("Acme <Serif>", "confident")


def test_a_second_run_does_only_what_changed(run, fonts, folder, catalog, described):
    assert "3 faces in 3 families (0 new" in run("index", folder, "-o", catalog).stderr
    assert not described
    (folder / "cmtt10.ttf").rename(folder / "moved.ttf")
    (folder / "Roboto-Regular.ttf").unlink()
    for name in ("new.ttf", "twice.ttf"):
        shutil.copy(fonts["cmss10"], folder / name)
    text = run("index", folder, "-o", catalog).stderr
    assert "(1 new, 1 removed, 1 skipped)" in text
    assert "Removed Roboto Regular" in text
    assert len(described) == 1


def test_fonts_from_elsewhere_are_kept(font_folder, catalog):
    report = deepfont.index(font_folder("cmss10"), catalog)
    assert (len(report.faces), report.added, report.removed) == (4, 1, [])


def test_unusable_files_are_listed_with_the_reason(fonts, font_folder, tmp_path):
    folder = font_folder("cmtt10", "cmex10", "STIXNonUni")
    (folder / "torn.ttf").write_bytes(fonts["Roboto-Bold"].read_bytes()[:3000])
    report = deepfont.index(folder, tmp_path / "own")
    reasons = dict(message.removeprefix(f"{folder}/").split(": ", 1) for message in report.skipped)
    assert [face.family for face in report.faces] == ["cmtt10"]
    assert "symbols" in reasons["cmex10.ttf"]
    assert "no Latin" in reasons["STIXNonUni.ttf"]
    assert "damaged" in reasons["torn.ttf"]


def test_a_font_with_zeros_for_a_table_is_skipped(font_folder, tmp_path):
    path = font_folder("cmtt10", "cmss10") / "cmss10.ttf"
    data, table = bytearray(path.read_bytes()), TTFont(path).reader.tables["hmtx"]
    data[table.offset : table.offset + table.length] = bytes(table.length)
    path.write_bytes(data)
    report = deepfont.index(path.parent, tmp_path / "own")
    assert report.skipped == [f"{path}: the file is damaged: zeros replace its 'hmtx' table"]


@pytest.fixture
def download(registry, web_font):
    """A family from `deepfont get`, whose web fonts have another family's name inside."""
    subsets = {"latin": string.printable, "latin-ext": "ĄąŁł"}
    subsets |= {alphabet.script: alphabet.letters for alphabet in (CYRILLIC, GREEK)}
    files = {
        f"package/files/acme-{subset}-400-normal.woff2": web_font("STIXGeneral", characters)
        for subset, characters in subsets.items()
    }
    registry.publish("acme", files | {"package/LICENSE": b"OFL"})
    return download_family("Acme")


def test_a_download_gives_each_face_once_with_all_of_its_scripts(download, tmp_path):
    report = deepfont.index(download.folder, tmp_path / "own")
    assert (report.faces, report.skipped) == (list(download.fonts), [])
    (source,) = read_sources(tmp_path / "own")
    assert set(string.ascii_letters + CYRILLIC.letters + GREEK.letters) <= set(source.text)
    assert Catalog.load(tmp_path / "own").glyphs.any(2).all()

    # Without the joined file, the Latin subset is used, and only what is lost is reported.
    (download.folder / "Acme-Regular.ttf").unlink()
    report = deepfont.index(download.folder, tmp_path / "web")
    assert len(report.faces) == 1
    assert Catalog.load(tmp_path / "web").glyphs.any(2).all()
    lost = [message.removeprefix(f"{download.folder}/").split("-")[1] for message in report.skipped]
    assert lost == ["cyrillic", "greek"]


def test_a_subset_belongs_only_to_its_own_face_in_its_own_folder():
    parts = {
        "a/roboto-latin-400-normal.woff2": "a/Roboto-Regular.ttf",
        "a/roboto-math-400-normal.woff2": "a/Roboto-Regular.ttf",
        "a/dejavu-mono-latin-700-italic.woff2": "a/DejaVuSansMono-BoldItalic.ttf",
        "a/roboto-mono-latin-ext-400-normal.woff2": "a/roboto-mono-latin-400-normal.woff2",
    }
    others = "a/roboto-latin-700-normal.woff2", "b/roboto-latin-400-normal.woff2"
    found = needless_subsets(map(Path, [*parts, *parts.values(), *others]))
    assert found == {Path(part): Path(whole) for part, whole in parts.items()}


def test_a_run_that_finds_nothing_loses_nothing(font_folder, catalog, tmp_path):
    before = catalog.read_bytes()
    with pytest.raises(FontError, match="no usable font"):
        deepfont.index(font_folder("STIXNonUni"), catalog)
    assert catalog.read_bytes() == before
    (notes := tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(ModelError, match="not a deepfont catalog"):
        deepfont.index(font_folder("cmss10"), notes)
    assert notes.read_text() == "mine"


def test_a_font_with_capitals_only_works(fonts, draw, tmp_path):
    cutter = subset.Subsetter()
    cutter.populate(unicodes=range(32, 91))
    cutter.subset(font := TTFont(fonts["cmss10"]))
    font.save(tmp_path / "caps.ttf")
    deepfont.index(tmp_path / "caps.ttf", tmp_path / "own")
    identifier = FontIdentifier(catalog=tmp_path / "own", with_builtin=True)
    assert best(identifier, draw("cmss10", "WINDOWS OF THE GRAND HOTEL"))[0] == "cmss10"


def test_a_catalog_outlives_its_encoder(folder, font_folder, catalog, draw, tmp_path, described):
    network = onnx.load(DATA / ENCODER_FILE)
    for node in network.graph.node:  # another encoder, whose descriptors point the other way
        node.output[:] = ["before" if name == "glyphs" else name for name in node.output]
    network.graph.node.append(onnx.helper.make_node("Mul", ["before", "minus"], ["glyphs"]))
    network.graph.initializer.append(numpy_helper.from_array(-np.ones(1, "f"), "minus"))
    (model := tmp_path / "later").mkdir()
    onnx.save(network, model / ENCODER_FILE)
    others = scan_folder(font_folder("Caladea-Regular", "DejaVuSansMono"))
    build_catalog(others, Model.open(model)).save(model / CATALOG_FILE)
    shutil.rmtree(folder)

    image, first = draw("cmtt10", TEXT), Catalog.load(catalog)
    assert best(FontIdentifier(model, catalog=catalog, with_builtin=True), image)[0] == "cmtt10"
    described.clear()
    deepfont.index([], catalog, model=model)
    assert len(described) == 3
    assert (Catalog.load(catalog).glyphs == -first.glyphs).all()


def test_a_catalog_has_rasters_but_no_outlines(catalog):
    with zipfile.ZipFile(catalog) as archive:
        kinds = {name.rpartition(".")[2] for name in archive.namelist()}
    assert kinds == {"npy", "json", "png"}
    with zipfile.ZipFile(DATA / CATALOG_FILE) as archive:
        assert all(name.endswith(".npy") for name in archive.namelist())


def test_a_damaged_or_later_catalog_gets_a_clear_error(run, folder, catalog, monkeypatch):
    whole = catalog.read_bytes()
    catalog.write_bytes(whole[: len(whole) // 2])
    assert "not a deepfont catalog, or damaged" in run("identify", "--catalog", catalog, "x").stderr
    catalog.unlink()
    with monkeypatch.context() as later:
        later.setattr(store, "FORMAT_VERSION", 99)
        deepfont.index(folder, catalog)
    for words in (["identify", "--catalog", catalog, "x"], ["index", folder, "-o", catalog]):
        assert "later release" in run(*words).stderr


@pytest.mark.parametrize(
    ("platform", "place"),
    [
        ("linux", ".fonts"),
        ("darwin", "Library/Fonts"),
        ("win32", "AppData/Local/Microsoft/Windows/Fonts"),
    ],
)
def test_each_system_has_its_folders(monkeypatch, tmp_path, platform, place):

    (tmp_path / place).mkdir(parents=True)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setattr("sys.platform", platform)
    assert tmp_path / place in system_folders()


def test_system_adds_the_installed_fonts(run, folder, monkeypatch, tmp_path):
    monkeypatch.setattr("deepfont.indexing.updating.system_folders", lambda: [folder])
    assert "3 faces" in run("index", "--system", "-o", tmp_path / "own").stderr
    assert run("index", "-o", tmp_path / "other").exit_code == 2


def test_a_face_that_is_only_renamed_is_not_reported_as_removed(folder, catalog):
    (folder / "faces.csv").write_text("file,family,weight,italic\ncmtt10.ttf,Typist,400,0\n")
    report = deepfont.index(folder, catalog)
    assert {face.family for face in report.faces} == {"Typist", "STIXGeneral", "Roboto"}
    assert report.removed == []


def test_keep_chooses_among_the_inputs_and_remove_among_all(font_folder, catalog):
    more = font_folder("cmss10", "Caladea-Regular")
    report = deepfont.index(more, catalog, keep="Caladea", remove=["roboto-regular"])
    assert {face.family for face in report.faces} == {"cmtt10", "STIXGeneral", "Caladea"}
    assert [face.family for face in report.left_out] == ["cmss10", "Roboto"]
    assert ([face.family for face in report.removed], report.added) == (["Roboto"], 1)
    before = catalog.read_bytes()
    with pytest.raises(DataError, match="did you mean 'Caladea'"):
        deepfont.index(more, catalog, keep="Caladia")
    with pytest.raises(FontError, match="no faces"):
        deepfont.index([], catalog, remove=[face.name for face in report.faces])
    assert catalog.read_bytes() == before


@pytest.mark.parametrize("has_locks", [True, False])
def test_two_runs_at_once_add_up(fonts, tmp_path, monkeypatch, has_locks):
    def refuse(*_):
        raise OSError(errno.ENOLCK, "No locks available")

    if not has_locks:
        monkeypatch.setattr(pytest.importorskip("fcntl"), "flock", refuse)
    path, waiting, later = tmp_path / "own", threading.Event(), []
    monkeypatch.setattr(logging.getLogger("deepfont"), "warning", lambda *_: waiting.set())
    with ThreadPoolExecutor(1) as pool:

        def start_another(done, total):
            later.append(pool.submit(deepfont.index, fonts["cmss10"], path))
            assert waiting.wait(60)

        deepfont.index(fonts["cmtt10"], path, on_face=start_another)
    assert later[0].result().added == 1
    assert [face.family for face in Catalog.load(path).faces] == ["cmss10", "cmtt10"]
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.skipif(os.name != "posix", reason="it needs modes and links")
def test_a_private_catalog_is_updated_through_a_link(fonts, folder, catalog, tmp_path):
    catalog.chmod(0o600)
    (link := tmp_path / "far" / "away" / "link").parent.mkdir(parents=True)
    link.symlink_to(catalog)
    deepfont.index(fonts["cmss10"], link)
    assert (link.is_symlink(), catalog.stat().st_mode & 0o777) == (True, 0o600)
    assert [Path(source.path).is_file() for source in read_sources(catalog)] == [True] * 4


def test_the_commands_in_the_docs(follow_doc, folder, monkeypatch):
    monkeypatch.setattr("deepfont.indexing.updating.system_folders", lambda: [folder])
    results, _ = follow_doc("own-fonts.md")
    assert {result.exit_code for result in results} == {0}
