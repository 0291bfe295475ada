import base64
import hashlib
import json
import os
import shutil
import time

import pytest

from deepfont.errors import DownloadError
from deepfont.get.registry import NotInRegistryError, _npm_settings, fetch_package

NAME, INDEX, TARBALL = "@fontsource/lora", "/@fontsource/lora", "/lora.tgz"
FILES = {"package/package.json": json.dumps({"name": NAME, "version": "5.0.0"}).encode()}


@pytest.fixture
def npmrc(registry, monkeypatch, tmp_path):
    """Let the real npm fetch, from the local registry. Return its file of settings."""
    if not shutil.which("npm"):
        pytest.skip("npm is not installed")
    for name in list(os.environ):
        if name.lower().startswith("npm_config_") or name.lower() in ("http_proxy", "https_proxy"):
            monkeypatch.delenv(name)
    (path := tmp_path / "npmrc").write_text(f"registry={registry.url}\n")
    monkeypatch.setenv("npm_config_userconfig", str(path))
    monkeypatch.setenv("npm_config_globalconfig", str(tmp_path / "none"))
    monkeypatch.setenv("npm_config_cache", str(tmp_path / "cache"))
    monkeypatch.setattr("deepfont.get.registry.which", shutil.which)
    return path


@pytest.fixture(params=["without npm", "with npm"])
def either_way(request, registry):
    if request.param == "with npm":
        request.getfixturevalue("npmrc")
    registry.publish("lora", FILES)


def test_npm_follows_the_users_settings(registry, npmrc, monkeypatch):
    registry.publish("lora", FILES)
    tarball, index = registry.answers[TARBALL], json.loads(registry.answers[INDEX])
    dist = {"tarball": registry.url + TARBALL, "shasum": hashlib.sha1(tarball).hexdigest()}
    index["versions"]["5.0.0"]["dist"] = dist

    def redirect(request):
        request.status, request.extra_headers = 302, {"Location": "/moved"}

    registry.answers |= {f"/team{INDEX}": redirect, "/moved": json.dumps(index).encode()}
    monkeypatch.setenv("PASSWORD", base64.b64encode(b"secret").decode())
    place = registry.url.removeprefix("http:") + "/team/"
    npmrc.write_text(
        f"registry={registry.url}/other\n@fontsource:registry={registry.url}/team/\n"
        f"{place}:username=me\n{place}:_password=${{PASSWORD}}\n"
    )
    assert fetch_package(NAME) == tarball
    login = "Basic " + base64.b64encode(b"me:secret").decode()
    assert dict(registry.requests)["/moved"]["Authorization"] == login


def test_a_project_keeps_its_registry_whatever_tools_it_asks_for(registry, npmrc, monkeypatch):
    registry.publish("lora", FILES)
    (project := npmrc.with_name("project")).mkdir()
    wishes = {"devEngines": {"packageManager": {"name": "pnpm"}, "runtime": {"name": "bun"}}}
    (project / "package.json").write_text(json.dumps(wishes))
    (project / ".npmrc").write_text(npmrc.read_text())
    npmrc.write_text(f"registry={registry.url}/other\n")
    monkeypatch.chdir(project)
    assert fetch_package(NAME) == registry.answers[TARBALL]


@pytest.mark.parametrize(("status", "cause"), [(401, "refused your login"), (503, "try again")])
def test_npms_errors_are_put_in_plain_words(registry, npmrc, status, cause):
    registry.answers[INDEX] = lambda request: setattr(request, "status", status)
    with pytest.raises(DownloadError, match=f"^cannot download {NAME}: .*{cause}"):
        fetch_package(NAME)


def test_settings_are_not_ignored_when_npm_is_missing(registry, monkeypatch):
    monkeypatch.setattr("deepfont.get.registry._npm_settings", _npm_settings)
    monkeypatch.setenv("NPM_CONFIG_REGISTRY", registry.url)
    with pytest.raises(DownloadError, match="install npm"):
        fetch_package(NAME)
    assert registry.requests == []


def test_a_version_can_be_chosen(registry, either_way):
    assert fetch_package(NAME, "5.0.0") == registry.answers[TARBALL]


def test_a_missing_package_is_named(either_way):
    with pytest.raises(NotInRegistryError, match="does not have @fontsource/inter"):
        fetch_package("@fontsource/inter")


def test_a_package_must_match_its_hash(registry, either_way):
    registry.publish("lora", FILES, integrity="sha512-" + base64.b64encode(bytes(64)).decode())
    with pytest.raises(DownloadError, match="integrity"):
        fetch_package(NAME)


def test_a_cut_connection_is_not_called_a_damaged_package(registry, either_way):
    tarball = registry.answers[TARBALL]

    def cut(request):
        request.extra_headers = {"Content-Length": str(len(tarball))}
        return tarball[:50]

    registry.answers[TARBALL] = cut
    with pytest.raises(DownloadError, match="connection was cut"):
        fetch_package(NAME)


def test_a_registry_that_is_silent_or_confused_gets_a_clear_error(registry, monkeypatch):
    registry.answers["/@fontsource/inter"] = b"<html>Sign in</html>"
    with pytest.raises(DownloadError, match="did not answer as an npm registry"):
        fetch_package("@fontsource/inter")
    monkeypatch.setattr("deepfont.get.registry.TIMEOUT", 0.05)
    registry.answers[INDEX] = lambda request: time.sleep(0.3)
    with pytest.raises(DownloadError, match="timed out"):
        fetch_package(NAME)
