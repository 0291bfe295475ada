"""Headlines, logos and signs. Most have a small line below, whose kind is `caption`."""

from random import Random

from scenes.markup import any_font, block, canvas, clutter, font, icon, photograph, words
from scenes.materials import BRIGHT, CURSIVE, DISPLAY, DOTTED, TEXT, WORDS, colors, sentence

SIZES = (900, 600), (800, 800), (960, 400), (640, 860)
HEADLINES = DISPLAY + TEXT


def huge(rng: Random) -> str:
    """One word fills the picture."""
    ground, ink, _ = colors(rng)
    text = rng.choice([str.upper, str.title])(rng.choice([w for w in WORDS if len(w) < 6]))
    em = rng.randint(220, 400)
    css = any_font(rng, HEADLINES, em, em)
    size = rng.randint(700, 1000), round(em * (1.1 if text.isupper() else 1.4))
    return canvas(block(words(text, "huge"), css + "line-height:1", fit=True), ground, ink, size)


def stacked(rng: Random) -> str:
    lines = "<br>".join(words(word.upper(), "stacked") for word in rng.sample(WORDS, 3))
    css = f"line-height:{rng.uniform(0.86, 0.98):.2f};text-align:{rng.choice(['left', 'center'])};"
    return _poster(rng, lines, css + any_font(rng, HEADLINES, 60, 100))


def tracked(rng: Random) -> str:
    css = f"letter-spacing:{rng.uniform(0.25, 0.8):.2f}em;{any_font(rng, HEADLINES, 30, 70)}"
    return _poster(rng, words(rng.choice(WORDS).upper(), "tracked"), css)


def framed(rng: Random) -> str:
    border = f"border:{rng.uniform(0.04, 0.12):.2f}em {rng.choice(['solid', 'double'])};"
    shape = f"border-radius:{rng.choice(['0', '.25em', '2em', '50%'])};padding:.3em .7em;"
    return _poster(
        rng, _headline(rng, "framed"), border + shape + any_font(rng, HEADLINES, 44, 100)
    )


def logo(rng: Random) -> str:
    """An icon stands close to a wordmark."""
    mark = icon(rng, f"margin-right:{rng.uniform(0.05, 0.3):.2f}em")
    return _poster(rng, mark + _headline(rng, "logo"), any_font(rng, HEADLINES, 50, 110))


def cursive(rng: Random) -> str:
    return _poster(rng, words(sentence(rng, 2), "cursive"), any_font(rng, CURSIVE, 50, 120))


def dotted(rng: Random) -> str:
    css = font(DOTTED, rng.randint(50, 120), rng.choice([500, 700, 900]))
    return _poster(rng, _headline(rng, "dotted"), css)


def outlined(rng: Random) -> str:
    """The letters are hollow, or have a stroke or a hard shadow of another color."""
    ground, ink, accent = palette = colors(rng)
    effects = (
        f"-webkit-text-stroke:.025em {ink};-webkit-text-fill-color:{ground}",
        f"-webkit-text-stroke:.09em {accent};paint-order:stroke",
        f"text-shadow:.05em .05em {accent}",
    )
    css = font(rng.choice(HEADLINES), rng.randint(70, 140), 800) + rng.choice(effects)
    return _poster(rng, _headline(rng, "outlined"), css, palette)


def gradient(rng: Random) -> str:
    _, ink, accent = palette = colors(rng)
    fill = f"background:linear-gradient({rng.choice([90, 135, 180])}deg,{ink},{accent}) text;"
    css = f"{fill}color:transparent;{any_font(rng, HEADLINES, 70, 150)}"
    return _poster(rng, _headline(rng, "gradient"), css, palette)


def two_colors(rng: Random) -> str:
    """A wordmark changes its color without a space."""
    palette, (first, second) = colors(rng), rng.sample(WORDS, 2)
    mark = words(first.title(), "two_colors") + words(second, "two_colors", f"color:{palette[2]}")
    return _poster(rng, mark, any_font(rng, HEADLINES, 50, 100), palette)


def tilted(rng: Random) -> str:
    """A sign is seen from the side, and a little out of focus."""
    ground, ink, _ = colors(rng)
    turns = f"rotateY({rng.randint(-30, 30)}deg) rotate({rng.randint(-12, 12)}deg)"
    view = f"transform:perspective(1400px) {turns};filter:blur({rng.uniform(0.3, 1.2):.1f}px);"
    css = f"{view}background:{ground};padding:.4em .6em;{any_font(rng, HEADLINES, 44, 80)}"
    sign = block(_headline(rng, "tilted"), css, fit=True)
    return canvas(photograph(rng) + sign, ground, ink, SIZES[0])


def on_photo(rng: Random) -> str:
    shade = block(
        "",
        f"position:absolute;inset:0;z-index:-1;background:rgb(0 0 0/{rng.uniform(0.3, 0.5):.2f})",
    )
    css = font(rng.choice(HEADLINES), rng.randint(60, 140), 700)
    headline = block(_headline(rng, "on_photo"), css, fit=True)
    return canvas(
        rng.choice([photograph, clutter])(rng) + shade + headline, "#000", "#fff", SIZES[0]
    )


def subtitle(rng: Random) -> str:
    edge = "-webkit-text-stroke:.14em #000;paint-order:stroke;margin-top:auto;"
    css = edge + font(rng.choice(TEXT), rng.randint(26, 40), rng.choice([400, 700]))
    line = block(words(sentence(rng, 5), "subtitle"), css, fit=True)
    return canvas(photograph(rng) + line, "#000", rng.choice(["#fff", *BRIGHT]), (960, 540))


def _headline(rng: Random, kind: str) -> str:
    return words(rng.choice([str.upper, str.title])(rng.choice(WORDS)), kind)


def _poster(rng: Random, headline: str, css: str, palette: tuple[str, ...] = ()) -> str:
    ground, ink, _ = palette or colors(rng)
    caption = block(words(sentence(rng, 4), "caption"), font(rng.choice(TEXT), rng.randint(18, 28)))
    return canvas(block(headline, css, fit=True) + caption, ground, ink, rng.choice(SIZES))


SCENES = (
    *(huge, stacked, tracked, framed, logo, cursive, dotted),
    *(outlined, gradient, two_colors, tilted, on_photo, subtitle),
)
