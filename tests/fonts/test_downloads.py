import time

import pytest

from deepfont.fonts.downloads import downloaded_file
from deepfont.fonts.faces import Face

PACKAGE = {
    "package/LICENSE": b"the license",
    "package/files/pt-serif-latin-400-normal.woff2": b"regular",
    "package/files/pt-serif-latin-700-italic.woff2": b"bold italic",
    "package/files/pt-serif-cyrillic-400-normal.woff2": b"not Latin",
    "package/index.css": b"",
}


def saved(folder):
    return sorted(str(path.relative_to(folder)) for path in folder.rglob("*") if not path.is_dir())


def test_a_family_is_saved_with_its_license(run, registry, tmp_path):
    registry.publish("pt-serif", PACKAGE)
    result = run("get", "pt", "SERIF")
    assert (result.exit_code, result.stdout) == (0, f"{tmp_path / 'got/pt-serif'}\n")
    assert saved(tmp_path / "got/pt-serif") == [
        *("LICENSE", "pt-serif-latin-400-normal.woff2", "pt-serif-latin-700-italic.woff2")
    ]
    assert downloaded_file(Face("PT Serif", "Italic", 400, True)).read_bytes() == b"bold italic"
    assert downloaded_file(Face("Lora")) is None


def test_nothing_in_an_archive_leaves_its_folder(run, registry, tmp_path):
    sly = {
        "package/files/../../../out-latin-400-normal.woff2": b"out",
        f"{tmp_path}/absolute": b"out",
        "package/files/link-latin-400-normal.woff2": str(tmp_path / "npmrc"),
    }
    registry.publish("pt-serif", PACKAGE | sly)
    assert run("get", "PT Serif", "-o", tmp_path / "a/b").exit_code == 0
    assert len(saved(tmp_path / "a/b/pt-serif")) == 3
    assert len(saved(tmp_path)) == 4


def test_a_package_that_fails_its_hash_is_not_saved(run, registry, tmp_path):
    registry.publish("pt-serif", PACKAGE, integrity="sha512-AAAA")
    result = run("get", "PT Serif")
    assert (result.exit_code, saved(tmp_path)) == (1, ["npmrc"])
    assert "integrity hash" in result.stderr


@pytest.mark.parametrize(
    ("name", "hint"),
    [
        ("liberation sans", "get it from https://"),
        ("Robbotto", "'Roboto'"),
        ("Arial", "Liberation Sans"),
    ],
)
def test_a_family_that_is_not_there_gets_a_way_on(run, registry, name, hint):
    result = run("get", name)
    assert result.exit_code == 1
    assert hint in result.stderr


def test_a_registry_that_is_silent_or_confused_gets_a_clear_error(run, registry, monkeypatch):
    monkeypatch.setattr("deepfont.fonts.registry.TIMEOUT", 0.05)
    registry.answers["/@fontsource%2flora"] = lambda: time.sleep(0.3)
    registry.answers["/@fontsource%2finter"] = b"<html>Sign in</html>"
    assert "timed out" in run("get", "Lora").stderr
    assert "did not answer as an npm registry" in run("get", "Inter").stderr


def test_the_scopes_registry_and_its_token_are_used(run, registry, tmp_path, monkeypatch):
    registry.publish("pt-serif", PACKAGE)
    registry.answers["/team/@fontsource%2fpt-serif"] = registry.answers["/@fontsource%2fpt-serif"]
    monkeypatch.setenv("TOKEN", "secret")
    lines = [
        f'@fontsource:registry = "{registry.url}/team" ; ours',
        f"registry={registry.url}/other",
        registry.url.removeprefix("http:") + "/team/:_authToken=${TOKEN}",
    ]
    (tmp_path / "npmrc").write_text("\r\n".join(lines), "utf-8-sig")
    assert run("get", "PT Serif").exit_code == 0
    assert [headers["Authorization"] for _, headers in registry.requests] == ["Bearer secret", None]
