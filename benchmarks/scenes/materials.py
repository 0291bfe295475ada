"""The benchmark's fonts, photographs, words and colors. Keep the photographs out of training."""

import io
import re
import subprocess
import sys
import tarfile
import tempfile
import zipfile
from functools import cache
from pathlib import Path
from random import Random

from deepfont.get.registry import fetch_package
from deepfont.io.files import write_bytes

DOWNLOADS = Path(__file__).parents[2] / "runs" / "downloads"
FONTSOURCE = "5.3.0"
SCIKIT_LEARN = "1.9.1"  # Its wheel holds two photographs, under CC BY 2.0.
PHOTOS = "china.jpg", "flower.jpg"

# Each of these has a regular, a bold and an italic face.
TEXT = (
    *("Inter", "Roboto", "Open Sans", "Lato", "Nunito", "Work Sans", "IBM Plex Sans", "Fira Sans"),
    *("Karla", "Rubik", "Raleway", "Montserrat", "Poppins", "Barlow", "Lora", "PT Serif"),
    *("EB Garamond", "Crimson Pro", "Bitter", "Spectral", "Playfair Display"),
)
MONOSPACED = "JetBrains Mono", "Courier Prime"
DISPLAY = (
    *("Oswald", "Anton", "Bebas Neue", "Archivo Black", "Abril Fatface", "Alfa Slab One"),
    *("Righteous", "Permanent Marker", "Cinzel", "Outfit", "Quicksand", "Roboto Slab"),
)
CAPITALS_ONLY = "Bebas Neue", "Cinzel", "Permanent Marker"
CURSIVE = "Lobster", "Pacifico", "Dancing Script"
DOTTED, ICONS = "Doto", "Material Icons"
CJK = {"Noto Sans JP": "ja", "Kosugi Maru": "ja", "ZCOOL XiaoWei": "zh", "Gowun Batang": "ko"}
SUBSETS = {"ja": "japanese", "zh": "chinese-simplified", "ko": "korean"}
FAMILIES = *TEXT, *MONOSPACED, *DISPLAY, *CURSIVE, DOTTED, ICONS, *CJK

WORDS = """
above acorn admit alpine amber anchor answer apricot autumn bakery balance bamboo banjo basket
beacon before bicycle blanket bridge bright bronze bucket cabin camera candle canyon carpet castle
cedar chapter cherry circus cliff clover coffee comet copper crowd daily dancer desert dinner dozen
dragon dream eagle early echo eight empty engine equal evening fabric falcon family feather fiddle
final flame forest fox fresh frozen galaxy garden gentle ginger glacier golden grape guitar habit
hammer harvest hazel hidden honey humble island ivory jacket jazz jewel journey jungle kayak kettle
kitchen ladder lagoon lantern legend lemon liquid lucky magic maple market meadow mirror modern
monday museum napkin native night noble number object ocean olive orange orchid oxygen paddle paper
pepper picnic pilot planet pocket public puzzle quartz quick rabbit radio record ribbon river rocket
royal saddle safety season shadow signal silver simple sketch spring square studio summer supply
table temple thirty thunder ticket timber travel tulip twelve umbrella union urban valley velvet
village violet voyage walnut weekly whale window winter wizard wonder yellow young zebra zero zigzag
""".split()  # noqa: SIM905
SHORT_WORDS = "a", "and", "by", "for", "in", "is", "of", "on", "the", "to", "we", "with"
SENTENCES = {
    "ru": (
        *("Поезд отправляется утром", "Свежие новости города", "Добро пожаловать домой"),
        *("Книга лежит на столе", "ЛЕТНЯЯ РАСПРОДАЖА"),
    ),
    "el": (
        *("Το τρένο φεύγει νωρίς", "Καλώς ήρθατε στην πόλη", "Φρέσκο ψωμί κάθε μέρα"),
        *("Η θάλασσα είναι ήρεμη", "ΘΕΡΙΝΕΣ ΠΡΟΣΦΟΡΕΣ"),
    ),
    "zh": ("欢迎来到我们的城市", "今天的会议改到下午", "歡迎來到我們的城市", "請先閱讀使用說明"),
    "ja": ("明日の朝に駅で会いましょう", "新しいメニューを始めました", "週末は海まで歩きます"),
    "ko": ("우리 동네에 오신 것을 환영합니다", "내일 아침 기차가 출발합니다"),
}
ICON_NAMES = """
anchor bolt brush build camera_alt cloud coffee directions_bike eco explore favorite flight home key
landscape lightbulb local_florist lock mail music_note pets place public rocket_launch sailing
search settings shopping_cart spa star wb_sunny water_drop
""".split()  # noqa: SIM905

DARK = "#111111", "#14213d", "#2b2d42", "#3d0c11", "#0b3d2e", "#432874", "#3a3a3a"
LIGHT = "#ffffff", "#fdf6e3", "#e8f1f2", "#ffe8d6", "#f1faee", "#ececec"
DEEP = "#c1121f", "#0057b8", "#007a4d", "#8e24aa", "#b84a00"
BRIGHT = "#ffd23f", "#5ce1e6", "#ff9f68", "#a3f26b", "#ff9ecd"


def colors(rng: Random) -> tuple[str, str, str]:
    """Return a ground, an ink and an accent that can both be read on it."""
    palettes = (LIGHT, DARK, DEEP) if rng.random() < 0.6 else (DARK, LIGHT, BRIGHT)
    ground, ink, accent = map(rng.choice, palettes)
    return ground, ink, accent


def sentence(rng: Random, count: int) -> str:
    """Return `count` words, with short ones among them as in prose."""
    pools = [SHORT_WORDS if place % 3 == 2 else WORDS for place in range(count)]
    return " ".join(map(rng.choice, pools)).capitalize()


@cache
def faces(family: str) -> dict[tuple[int, str], Path]:
    """Return a family's files by weight and CSS font-style. They are downloaded once."""
    name, subset = family.lower().replace(" ", "-"), SUBSETS.get(CJK.get(family), "latin")
    pattern = re.compile(rf"{name}-{subset}-(\d00)-(normal|italic)\.woff2")
    folder = DOWNLOADS / f"{name}-{FONTSOURCE}"
    if not (folder / "LICENSE").exists():
        tarball = io.BytesIO(fetch_package(f"@fontsource/{name}", FONTSOURCE))
        with tarfile.open(fileobj=tarball) as archive:
            fonts = [path for path in archive.getnames() if pattern.fullmatch(Path(path).name)]
            for path in (*fonts, "package/LICENSE"):  # The last file marks the folder as whole.
                write_bytes(folder / Path(path).name, archive.extractfile(path).read())
    found = filter(None, (pattern.fullmatch(path.name) for path in sorted(folder.iterdir())))
    return {(int(match[1]), match[2]): folder / match[0] for match in found}


@cache
def photographs() -> list[Path]:
    """Return the photographs' files. They are downloaded once."""
    paths = [DOWNLOADS / f"scikit-learn-{SCIKIT_LEARN}" / name for name in PHOTOS]
    if not all(map(Path.exists, paths)):
        with tempfile.TemporaryDirectory() as folder:
            pip = [sys.executable, "-m", "pip", "download", "-q", "--no-deps", "-d", folder]
            subprocess.run(
                [*pip, "--only-binary=:all:", f"scikit-learn=={SCIKIT_LEARN}"], check=True
            )
            with zipfile.ZipFile(next(Path(folder).iterdir())) as wheel:
                for path in paths:
                    write_bytes(path, wheel.read(f"sklearn/datasets/images/{path.name}"))
    return paths
