"""The program that runs resvg. It draws each SVG in a folder as a PNG, with the folder's fonts.

A few bytes of SVG can ask for any amount of time or memory, and resvg ends its whole process when
memory runs out. So it gets a process of its own.
"""

import sys
from pathlib import Path

import resvg_py

MOST_MEMORY = 2_000_000_000  # In bytes. Only Linux enforces it.


def rasterize(folder: Path, substitute: str) -> None:
    """Draw the files. Live text is left out of the one that is named "shapes"."""
    if sys.platform == "linux":
        import resource

        if not 0 < resource.getrlimit(resource.RLIMIT_DATA)[0] < MOST_MEMORY:
            resource.setrlimit(resource.RLIMIT_DATA, (MOST_MEMORY, MOST_MEMORY))
    for path in folder.glob("*.svg"):
        with_text = path.stem != "shapes"
        png = resvg_py.svg_to_bytes(
            path.read_text("utf-8"),
            dpi=96,
            languages=["en"],
            skip_system_fonts=not with_text,
            font_dirs=[str(folder)] * with_text,
            serif_family=substitute,  # This is resvg's last resort for any name.
        )
        path.with_suffix(".png").write_bytes(png)


if __name__ == "__main__":
    rasterize(Path(sys.argv[1]), sys.argv[2])
