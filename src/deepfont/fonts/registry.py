"""Fetching a package from the npm registry that the user has configured."""

import base64
import hashlib
import json
import os
import re
import time
import urllib.request
from http.client import HTTPException
from pathlib import Path
from typing import IO
from urllib.error import HTTPError
from urllib.parse import urlsplit

from deepfont.errors import DownloadError

PUBLIC_REGISTRY = "https://registry.npmjs.org/"
TIMEOUT, DEADLINE = 20, 600  # seconds of silence, and for a whole download
LARGEST_INDEX, LARGEST_PACKAGE = 20_000_000, 400_000_000  # bytes; CJK families are near 100 MB


class NotInRegistryError(DownloadError):
    """The registry has no such package."""


def fetch_package(name: str, file: IO[bytes], *, first: bool = False) -> None:
    """Write a package's latest tarball, or its `first`, to `file`, and check its integrity hash."""
    settings = _npm_settings()
    registry = settings.get(f"{name.partition('/')[0]}:registry") or settings.get("registry")
    registry = (registry or PUBLIC_REGISTRY).rstrip("/") + "/"
    _download(registry + name.replace("/", "%2f"), settings, file, LARGEST_INDEX)
    try:
        index = json.load(file)
        version = index["dist-tags"]["latest"]
        if first:
            version = min(index["versions"], key=lambda v: [*map(int, re.findall(r"\d+", v))])
        release = index["versions"][version]["dist"]
        url, hashes = release["tarball"], release.get("integrity", "").split()
        url = re.sub(f"^{re.escape(PUBLIC_REGISTRY)}", lambda _: registry, url)  # as npm does
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise DownloadError(f"{_host(registry)} did not answer as an npm registry does") from error
    _download(url, settings, file, LARGEST_PACKAGE)
    digest = base64.b64encode(hashlib.file_digest(file, "sha512").digest())  # type: ignore[call-overload]
    if f"sha512-{digest.decode()}" not in hashes:
        raise DownloadError(f"{name} does not match the registry's SHA-512 integrity hash")
    file.seek(0)


def _npm_settings() -> dict[str, str]:
    """Read the user's .npmrc, then the present folder's, then the environment."""
    environment = {
        key.lower().removeprefix("npm_config_"): value
        for key, value in os.environ.items()
        if key.lower().startswith("npm_config_") and value
    }
    settings = {}
    for path in (Path(environment.get("userconfig", Path.home() / ".npmrc")), Path(".npmrc")):
        try:
            lines = path.read_text("utf-8-sig").splitlines() if path.is_file() else []
        except UnicodeError as error:
            raise DownloadError(f"{path}: not UTF-8 text") from error
        for key, _, value in (line.partition("=") for line in lines):
            value = re.sub(r"\s+[;#].*", "", value).strip().strip("\"'")
            settings[key.strip()] = re.sub(r"\$\{(\w+)\}", lambda m: os.getenv(m[1], ""), value)
    return settings | environment


def _download(url: str, settings: dict[str, str], file: IO[bytes], most: int) -> None:
    if not url.startswith(("http://", "https://")):
        raise DownloadError("the registry's address must start with https:// or http://")
    deadline = time.monotonic() + DEADLINE
    file.seek(0)
    file.truncate()
    try:
        with urllib.request.urlopen(_request(url, settings), timeout=TIMEOUT) as response:
            while block := response.read1(1 << 16):
                file.write(block)
                if file.tell() > most or time.monotonic() > deadline:
                    raise DownloadError(f"the download from {_host(url)} is too large or too slow")
    except HTTPError as error:
        kind = NotInRegistryError if error.code == 404 else DownloadError
        raise kind(f"{_host(url)} answered {error.code} {error.reason}") from error
    except (OSError, HTTPException, ValueError) as error:
        reason = getattr(error, "reason", error)
        raise DownloadError(f"cannot download from {_host(url)}: {reason}") from error
    file.seek(0)


def _request(url: str, settings: dict[str, str]) -> urllib.request.Request:
    """Add the credentials that .npmrc has for this address. A redirect does not pass them on."""
    parts = urlsplit(url)
    plain = parts._replace(netloc=_host(url)).geturl()
    accept = "application/vnd.npm.install-v1+json, */*"
    request = urllib.request.Request(plain, headers={"Accept": accept})
    if parts.password:
        secret = base64.b64encode(f"{parts.username}:{parts.password}".encode()).decode()
        request.add_unredirected_header("Authorization", f"Basic {secret}")
    for key, secret in sorted(settings.items()):
        place, _, kind = key.rpartition(":")
        scheme = {"_authToken": "Bearer", "_auth": "Basic"}.get(kind)
        if scheme and place and plain.partition(":")[2].startswith(place.rstrip("/") + "/"):
            request.add_unredirected_header("Authorization", f"{scheme} {secret}")
    return request


def _host(url: str) -> str:
    """Return the host and port, without any password."""
    return url.partition("//")[2].partition("/")[0].rpartition("@")[2]
