"""Fetching a package from an npm registry.

Only npm knows all of its settings, such as mirrors, credentials and proxies, so it does the work
wherever it is installed. Without it, the package comes from the public registry.
"""

import base64
import hashlib
import json
import os
import re
import subprocess
import tempfile
from pathlib import Path
from shutil import which

from deepfont.errors import DownloadError

PUBLIC_REGISTRY = "https://registry.npmjs.org"
TIMEOUT = 20  # The most seconds that a server may be silent.
DEADLINE = 600  # The most seconds that npm may take.
LARGEST = 400_000_000  # In bytes. CJK families are near 100 MB.
CUT = "the connection was cut before the download ended; try again"
MISSING = "the npm registry does not have {}"
# What the codes of npm's errors mean to someone who only asked for a font.
NPM_CAUSES = {
    "E401|E403|ENEEDAUTH|EOTP": "the registry refused your login; check your npm settings",
    "E429|E5..": "the registry is busy or broken; try again later",
    "ENOTFOUND|EAI_.*|ECONNREFUSED|E(NET|HOST)UNREACH": "the registry cannot be reached; "
    "check your connection, and npm's registry and proxy",
    ".*TIMEOUT|.*TIMEDOUT|FETCH_ERROR": "the registry timed out, or did not answer as one does",
    ".*CERT.*|UNABLE_TO_.*": "the registry's certificate is not trusted; see npm's cafile setting",
    "EINTEGRITY": "it does not match the registry's integrity hash",
    "ENOTCACHED": "npm is set to work offline",
    "ETARGET|ENOVERSIONS": "the registry has no release of it that your npm settings allow",
    "ENOSPC": "the disk is full",
    "EACCES|EPERM|EROFS": "npm may not write in its cache folder",
}


class NotInRegistryError(DownloadError):
    """The registry has no such package, or the family has none."""


def fetch_package(name: str, version: str = "latest") -> bytes:
    """Return the tarball of a package, checked against the registry's hash."""
    if npm := which("npm"):
        return _pack(npm, name, version)
    if settings := _npm_settings():
        raise DownloadError(
            f"you have npm settings ({settings[0]}), which only npm can follow; "
            "install npm, or remove them to use the public registry"
        )
    return _fetch_public(name, version)


def _npm_settings() -> list[str]:
    """List the files and environment variables in which the user has configured npm."""
    files = [str(path) for path in (Path.home() / ".npmrc", Path(".npmrc")) if path.is_file()]
    return files + [key for key in os.environ if key.lower().startswith("npm_config_")]


def _pack(npm: str, name: str, version: str) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        command = [npm, "pack", f"{name}@{version}", "--json", "--pack-destination", folder]
        command += ["--ignore-scripts", "--no-update-notifier", "--fetch-retries=0"]
        command += [f"--fetch-timeout={round(TIMEOUT * 1000)}"]
        # npm runs here, so that a project's .npmrc applies. Without --force, it would refuse to run
        # in a project whose `devEngines` ask for other tools. Hashes are checked in any case.
        command += ["--force", "--loglevel=error"]
        try:
            done = subprocess.run(command, capture_output=True, timeout=DEADLINE)
        except subprocess.TimeoutExpired as error:
            raise DownloadError(f"npm did not fetch {name} in {DEADLINE} seconds") from error
        if not done.returncode and (tarballs := list(Path(folder).iterdir())):
            return tarballs[0].read_bytes()
    try:
        failure = json.loads(done.stdout)["error"]
        code, reason = failure.get("code"), failure["summary"]
    except (ValueError, LookupError, TypeError):
        code, reason = None, done.stderr.decode(errors="replace")
    if code == "E404":
        raise NotInRegistryError(MISSING.format(name))
    if code == "ECONNRESET":
        raise DownloadError(CUT)
    causes = (cause for codes, cause in NPM_CAUSES.items() if re.fullmatch(codes, str(code)))
    first_line = reason.strip().partition("\n")[0][:200]
    raise DownloadError(f"cannot download {name}: {next(causes, f'npm failed ({first_line})')}")


def _fetch_public(name: str, version: str) -> bytes:
    try:
        index = json.loads(_get(f"{PUBLIC_REGISTRY}/{name.replace('/', '%2f')}"))
        release = index["versions"][index["dist-tags"].get(version, version)]["dist"]
        url, hashes = release["tarball"], release["integrity"].split()
    except NotInRegistryError as error:
        raise NotInRegistryError(MISSING.format(name)) from error
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise DownloadError(f"{PUBLIC_REGISTRY} did not answer as an npm registry does") from error
    tarball = _get(url)
    if f"sha512-{base64.b64encode(hashlib.sha512(tarball).digest()).decode()}" not in hashes:
        raise DownloadError(f"{name} does not match the registry's integrity hash")
    return tarball


def _get(url: str) -> bytes:
    import requests

    data, headers = bytearray(), {"Accept": "application/vnd.npm.install-v1+json, */*"}
    try:
        with requests.get(url, headers=headers, timeout=TIMEOUT, stream=True) as response:
            if not response.ok:
                kind = NotInRegistryError if response.status_code == 404 else DownloadError
                raise kind(f"{url} answered {response.status_code} {response.reason}")
            for block in response.iter_content(1 << 16):
                data += block
                if len(data) > LARGEST:
                    raise DownloadError(f"{url} is larger than {LARGEST // 10**6} MB")
    except requests.exceptions.ChunkedEncodingError as error:
        raise DownloadError(CUT) from error
    except requests.RequestException as error:
        cause = "it timed out" if isinstance(error, requests.Timeout) else "the connection failed"
        raise DownloadError(f"cannot download {url}: {cause}") from error
    return bytes(data)
