"""Download the Cyrillic, Greek and CJK fonts that Fontsource has of the open families.

usage: python tools/fetch_scripts.py OUTPUT_DIR
This uses the npm registry. Each family gets a folder of its name, for `build-catalog`.
"""

import io
import json
import re
import sys
import tarfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from deepfont.errors import DownloadError
from deepfont.fonts.families import known_families
from deepfont.get.registry import fetch_package
from deepfont.io.files import write_bytes

CJK = {"japanese", "korean", "chinese-simplified", "chinese-traditional", "chinese-hongkong"}
SUBSETS = {"cyrillic", "greek", *CJK}
FILE = rf".*-({'|'.join(SUBSETS)})-\d{{3}}-(normal|italic)\.woff2"


def members(package: str, pattern: str) -> dict[str, bytes]:
    with tarfile.open(fileobj=io.BytesIO(fetch_package(package)), mode="r|gz") as archive:
        wanted = (m for m in archive if m.isfile() and re.fullmatch(pattern, m.name))
        return {Path(m.name).name: archive.extractfile(m).read() for m in wanted}


def fetch(family: str) -> None:
    try:
        for name, data in members(f"@fontsource/{family.lower().replace(' ', '-')}", FILE).items():
            write_bytes(Path(sys.argv[1], family, name), data)
    except DownloadError as error:
        print(f"{family}: {error}", file=sys.stderr)


if __name__ == "__main__":
    (listing,) = members("google-font-metadata", r".*/api-response\.json").values()
    wanted = [
        font["family"]
        for font in json.loads(listing)
        if CJK & {*font["subsets"]}
        or (SUBSETS & {*font["subsets"]} and font["family"] in known_families())
    ]
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(fetch, wanted))
