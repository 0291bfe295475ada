"""What word processors, browsers and presses do to text. The words around it are `plain`."""

from random import Random

from scenes.markup import block, font, sheet, words
from scenes.materials import CJK, DARK, DEEP, LIGHT, MONOSPACED, SENTENCES, TEXT, colors, sentence

ACCENTED = "ÉCOLE ÜBER ÅRHUS ÎLE CAFÉ MAÑANA ÖFFNUNG DÉJÀ FÊTE ÁGUA CRÈME SÃO".split()  # noqa: SIM905


def selection(rng: Random) -> str:
    bar = f"background:{rng.choice(DEEP)};color:#fff"
    return _paragraph(rng, "selection", bar, palette=(rng.choice(LIGHT), rng.choice(DARK)))


def faux_bold(rng: Random) -> str:
    """The browser thickens the regular face, since it is offered no other."""
    return _paragraph(rng, "faux_bold", "font-weight:700", only_regular=True)


def faux_italic(rng: Random) -> str:
    return _paragraph(rng, "faux_italic", "font-style:italic", only_regular=True)


def small_caps(rng: Random) -> str:
    ground, ink, _ = colors(rng)
    family = rng.choice(TEXT)
    css = font(family, rng.randint(26, 44)) + "font-variant-caps:small-caps"
    heading = block(words(sentence(rng, 2).title(), "small_caps"), css)
    return sheet(heading + _prose(rng, family), ground, ink, 720)


def accents(rng: Random) -> str:
    ground, ink, _ = colors(rng)
    text = words(" ".join(rng.sample(ACCENTED, 3)), "accents")
    return sheet(block(text, font(rng.choice(TEXT), rng.randint(22, 44))), ground, ink, 720)


def drop_cap(rng: Random) -> str:
    ground, ink, _ = colors(rng)
    family, text = rng.choice(TEXT), sentence(rng, 22)
    css = font(family, 84, 700) + "float:left;line-height:.95;margin-right:8px"
    content = block(words(text[0], "drop_cap"), css) + words(text[1:])
    return sheet(content, ground, ink, 560, font(family, 20) + "line-height:1.4")


def grid(rng: Random) -> str:
    """Lone digits stand in the cells of a puzzle."""
    ground, ink, _ = colors(rng)
    size, digits = rng.randint(22, 40), [*rng.choices("123456789", k=8), *[""] * 8]
    cell = f"outline:1px solid;height:{2 * size}px;display:grid;place-items:center"
    cells = "".join(block(words(digit, "grid"), cell) for digit in rng.sample(digits, 16))
    css = (
        font(rng.choice(TEXT + MONOSPACED), size)
        + "display:grid;grid-template-columns:repeat(4,1fr)"
    )
    return sheet(cells, ground, ink, 8 * size + 56, css)


def show_through(rng: Random) -> str:
    """The other side of the leaf shows, faint and mirrored."""
    faint = f"opacity:{rng.uniform(0.08, 0.2):.2f};filter:blur({rng.uniform(0.4, 1):.1f}px);"
    css = f"{faint}position:absolute;inset:14px 28px;scale:-1 1;{font(rng.choice(TEXT), 26)}"
    front = _prose(rng, rng.choice(TEXT), "show_through")
    return sheet(block(sentence(rng, 50), css) + front, "#f6f1e4", "#1c1a17", 720, "height:260px")


def scan(rng: Random) -> str:
    """The page is a little askew, and its letters have rough edges."""
    rough = f"""<svg width="0" height="0" style="position:absolute"><filter id="rough">
        <feTurbulence baseFrequency="{rng.uniform(0.3, 0.6):.2f}" seed="{rng.randrange(999)}"/>
        <feDisplacementMap in="SourceGraphic" scale="{rng.uniform(0.8, 1.8):.1f}"
          xChannelSelector="R" yChannelSelector="G"/></filter></svg>"""
    css = f"filter:url(#rough) blur(.5px);rotate:{rng.uniform(-1, 1):.1f}deg;"
    text = block(
        words(sentence(rng, 14), "scan"), css + font(rng.choice(TEXT), rng.randint(24, 36))
    )
    return sheet(rough + text, "#f4f4f0", "#151515", 860)


def cjk_color(rng: Random) -> str:
    """The color changes within a line that has no spaces."""
    ground, ink, accent = colors(rng)
    text, css = _cjk(rng)
    parts = zip((text[:3], text[3:6], text[6:]), (ink, accent, ink), strict=True)
    line = "".join(words(part, "cjk_color", f"color:{color}") for part, color in parts)
    return sheet(block(line, css, fit=True), ground, ink, 760)


def vertical(rng: Random) -> str:
    ground, ink, _ = colors(rng)
    text, css = _cjk(rng)
    columns = f"{words(text, 'vertical')}<br>{words(text[3:] + text[:2], 'vertical')}"
    css += "writing-mode:vertical-rl;white-space:nowrap;line-height:1.7;margin:auto"
    return sheet(block(columns, css), ground, ink, 300)


def _cjk(rng: Random) -> tuple[str, str]:
    family = rng.choice(list(CJK))
    # The second half of the Chinese sentences is in traditional characters, which a font may lack.
    text = rng.choice(SENTENCES[CJK[family]][:2]).replace(" ", "")
    return text, font(family, rng.randint(26, 44), rng.choice([400, 700]))


def _prose(rng: Random, family: str, kind: str = "plain") -> str:
    css = font(family, rng.randint(18, 24)) + "line-height:1.5"
    return block(words(sentence(rng, 14) + ".", kind), css)


def _paragraph(
    rng: Random, kind: str, css: str, *, palette: tuple[str, ...] = (), only_regular: bool = False
) -> str:
    """Set three words of a paragraph apart."""
    ground, ink, *_ = palette or colors(rng)
    family, text = rng.choice(TEXT), sentence(rng, 15).split()
    start = rng.choice([3, 6, 9])
    before, after = words(" ".join(text[:start])), words(" ".join(text[start + 3 :]))
    middle = f'<span style="{css}">{words(" ".join(text[start : start + 3]), kind)}</span>'
    style = font(family, rng.randint(18, 30)) + f"font-family:'{family}/regular';" * only_regular
    return sheet(f"{before} {middle} {after}", ground, ink, 760, style + "line-height:1.5")


SCENES = (
    *(selection, faux_bold, faux_italic, small_caps, accents, drop_cap),
    *(grid, show_through, scan, cjk_color, vertical),
)
