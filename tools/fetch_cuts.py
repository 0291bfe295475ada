"""Download the first web releases of the known families, and their variable fonts.

usage: python tools/fetch_cuts.py OUTPUT_DIR
This needs npm. Each family gets a folder of its name, for `deepfont build-catalog`.
"""

import io
import re
import subprocess
import sys
import tarfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from deepfont.errors import DownloadError
from deepfont.fonts.families import known_families
from deepfont.get.offers import package_name
from deepfont.get.registry import NotInRegistryError, fetch_package
from deepfont.io.files import write_bytes

STATIC = r"-latin-\d{3}-?(normal|italic)?\.woff2"
VARIABLE = r"-latin-standard-(normal|italic)\.woff2"
# A package's prefix, and the files wanted from it. The first two began in 2017 and in 2020.
SOURCES = {"typeface-": STATIC, "@fontsource/": STATIC, "@fontsource-variable/": VARIABLE}


def first_version(package: str) -> str:
    """Return a package's lowest version. If npm lists none, fetching "latest" will say why."""
    listed = subprocess.run(
        ["npm", "view", package, "versions", "--json"], capture_output=True, text=True
    )
    versions = re.findall(r"\d+\.\d+\.\d+[\w.-]*", "" if listed.returncode else listed.stdout)
    return min(versions, key=lambda v: [*map(int, re.findall(r"\d+", v))], default="latest")


def fetch(family: str, name: str, prefix: str) -> None:
    package, folder = prefix + package_name(name), Path(sys.argv[1], family, package_name(prefix))
    version = first_version(package) if SOURCES[prefix] == STATIC else "latest"
    try:
        tarball = fetch_package(package, version)
    except NotInRegistryError:
        return
    except DownloadError as error:
        print(f"{package}: {error}", file=sys.stderr)
        return
    with tarfile.open(fileobj=io.BytesIO(tarball), mode="r|gz") as archive:
        for member in archive:
            stem = Path(member.name).name
            if member.isfile() and re.fullmatch(package_name(name) + SOURCES[prefix], stem):
                write_bytes(folder / stem, archive.extractfile(member).read())


jobs = [
    (family, name, prefix)
    for family, facts in known_families().items()
    if facts.popularity and facts.is_open
    for name in (family, *facts.aliases[:3])  # a few are former names
    for prefix in SOURCES
]
with ThreadPoolExecutor(6) as pool:
    list(pool.map(fetch, *zip(*jobs, strict=True)))
