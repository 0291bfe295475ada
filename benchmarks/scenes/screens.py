"""Web pages and apps, at one and two device pixels for each CSS pixel."""

from random import Random

from scenes.markup import any_font, block, font, icon, sheet, words
from scenes.materials import DARK, DEEP, DISPLAY, MONOSPACED, TEXT, WORDS, colors, sentence


def article(rng: Random) -> str:
    ground, ink, accent = colors(rng)
    family, size = rng.choice(TEXT), rng.randint(15, 19)
    marked = {
        "bold": "font-weight:700",
        "italic": "font-style:italic",
        "link": f"color:{accent};text-decoration:underline",
        "code": font(rng.choice(MONOSPACED), size),
    }
    content = block(
        words(sentence(rng, 2).upper(), "label"), f"color:{accent};letter-spacing:.08em"
    )
    content += block(words(sentence(rng, 5), "title"), any_font(rng, TEXT + DISPLAY, 28, 44))
    for kind in rng.sample(sorted(marked), 3):
        middle = words(sentence(rng, rng.randint(1, 2)).lower(), kind, marked[kind])
        before, after = words(sentence(rng, rng.randint(4, 8))), sentence(rng, rng.randint(4, 8))
        content += block(f"{before} {middle} {words(after.lower() + '.')}", "margin-top:1em")
    return _screen(rng, content, (ground, ink), font(family, size))


def shop(rng: Random) -> str:
    ground, ink, accent = colors(rng)
    family, heading, cards = rng.choice(TEXT), any_font(rng, TEXT, 19, 24), ""
    for _ in range(3):
        price = rng.randint(12, 480)
        card = block(icon(rng), f"font-size:56px;color:{accent}")
        card += block(words(rng.choice(WORDS).title(), "title"), heading)
        card += block(words(sentence(rng, 5)))
        old = words(f"${price + 30}.00", "struck", "text-decoration:line-through")
        card += block(f"{words(f'${price}.95', 'price', font(family, 24, 700))} &nbsp;{old}")
        button = f"background:{accent};color:{ground};font-weight:700;padding:8px 14px;"
        card += block(
            words(sentence(rng, 1), "button"), f"{button}border-radius:6px;width:fit-content"
        )
        cards += block(card, "flex:1;display:grid;gap:8px;padding:16px;border:1px solid #8886")
    return _screen(rng, block(cards, "display:flex;gap:16px"), (ground, ink), font(family, 15))


def table(rng: Random) -> str:
    ground, ink, _ = colors(rng)
    heads = "".join(block(words(word.title(), "bold")) for word in rng.sample(WORDS, 4))
    row = "display:grid;grid-template-columns:3fr 2fr 2fr 2fr;padding:7px 10px;"
    content = block(heads, f"{row}font-weight:700;border-bottom:2px solid")
    for number in range(6):
        cells = (
            f"{icon(rng)} &nbsp;{words(sentence(rng, 2))}",
            words(rng.choice(WORDS)),
            words(f"{rng.randint(100, 99999):,}", "number"),
            words(f"{rng.uniform(1, 99):.1f}%", "number"),
        )
        content += block("".join(map(block, cells)), row + "background:#8882" * (number % 2))
    return _screen(rng, content, (ground, ink), font(rng.choice(TEXT), rng.randint(13, 16)))


def _screen(rng: Random, content: str, ground_and_ink: tuple[str, str], css: str) -> str:
    """Put a menu bar above the content."""
    menu = "".join(block(words(word.title(), "menu")) for word in rng.sample(WORDS, 4))
    bar = f"background:{rng.choice(DARK + DEEP)};color:#fff;margin:-28px -28px 24px;"
    content = (
        block(icon(rng) + menu, f"{bar}display:flex;align-items:center;gap:28px;padding:14px 28px")
        + content
    )
    zoom = f"zoom:{rng.choice([1, 1, 2])};line-height:1.45;"
    return sheet(content, *ground_and_ink, rng.randint(680, 860), css + zoom)


SCENES = article, shop, table
