"""Download the first web releases of the known families, and their variable fonts.

usage: python tools/fetch_cuts.py OUTPUT_DIR
This uses the npm registry. Each family gets a folder of its name, for list_cuts.py.
"""

import re
import sys
import tarfile
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from deepfont.errors import DownloadError
from deepfont.files import write_bytes
from deepfont.fonts.downloads import package_name
from deepfont.fonts.families import known_families
from deepfont.fonts.registry import NotInRegistryError, fetch_package

STATIC = r"-latin-\d{3}-?(normal|italic)?\.woff2"
VARIABLE = r"-latin-standard-(normal|italic)\.woff2"
# A package's prefix, and the files wanted from it. The first two began in 2017 and in 2020.
SOURCES = {"typeface-": STATIC, "@fontsource/": STATIC, "@fontsource-variable/": VARIABLE}


def fetch(family: str, name: str, prefix: str) -> None:
    package, folder = prefix + package_name(name), Path(sys.argv[1], family, package_name(prefix))
    with tempfile.TemporaryFile() as file:
        try:
            fetch_package(package, file, first=SOURCES[prefix] == STATIC)
        except NotInRegistryError:
            return
        except DownloadError as error:
            print(f"{package}: {error}", file=sys.stderr)
            return
        with tarfile.open(fileobj=file, mode="r|gz") as archive:
            for member in archive:
                stem = Path(member.name).name
                if member.isfile() and re.fullmatch(package_name(name) + SOURCES[prefix], stem):
                    write_bytes(folder / stem, archive.extractfile(member).read())


jobs = [
    (family, name, prefix)
    for family, facts in known_families().items()
    if facts.popularity
    for name in (family, *facts.aliases[:3])  # a few are former names
    for prefix in SOURCES
]
with ThreadPoolExecutor(6) as pool:
    list(pool.map(fetch, *zip(*jobs, strict=True)))
