"""What the page says about a font and its matches, for results that the tests make up."""

import re
from dataclasses import replace

from playwright.sync_api import expect

from deepfont.results import Alternative
from deepfont.web.previews import find_preview


def fonts_drawn(page, selector):
    """Return whether each font that Chromium used for an element's text is a web font."""
    session = page.context.new_cdp_session(page)
    root = session.send("DOM.getDocument")["root"]["nodeId"]
    node = session.send("DOM.querySelector", {"nodeId": root, "selector": selector})
    session.send("CSS.enable")
    return [f["isCustomFont"] for f in session.send("CSS.getPlatformFontsForNode", node)["fonts"]]


def test_one_consent_downloads_every_preview_and_is_remembered_until_it_is_withdrawn(
    page, user, found, registry, publish
):
    publish("lora", {"latin-400": ()})
    user.stage(found("Lato Bold", "Lora Regular"))
    buttons = page.get_by_role("button", name="Download all previews from Fontsource")
    expect(buttons).to_have_count(2)
    assert registry.requests == []
    buttons.first.click()
    expect(page.locator(".match").last.locator(".sample")).to_be_visible()
    expect(page.locator(".failure")).to_contain_text("Lato could not be downloaded")
    publish("lato", {"latin-700": ()})
    page.get_by_text("Try again").last.click()
    expect(page.locator(".sample")).to_have_count(2)
    publish("oswald", {"latin-400": ()})
    page.reload()
    user.stage(found("Oswald Regular"), found("Anton Regular", row=1))
    expect(page.locator(".sample")).to_be_visible()
    page.get_by_label("Download previews").uncheck()
    registry.requests.clear()
    page.locator("#fonts").get_by_text("Anton").click()
    expect(buttons).to_have_count(1)
    assert registry.requests == []


def test_a_preview_has_all_scripts_and_says_what_it_lacks(page, user, found, publish):
    subsets = {"latin-ext": "łźığř", "cyrillic": "Жук", "greek": "λόγος"}
    files = {f"{name}-700": ("Roboto-Bold", text) for name, text in subsets.items()}
    publish("lato", files | {"latin-400": ("Roboto-Regular",), "latin-700": ("Roboto-Bold",)})
    user.stage(found("Lato SemiBold", "Lato Regular"))
    held = []
    page.route("**/v1/downloads?*", lambda route: held.append(route))
    with page.expect_request("**/v1/downloads?*"):
        page.get_by_label("Download previews").check()
    expect(page.locator(".preview progress")).to_have_count(2)
    (download,) = held
    download.continue_()
    expect(page.locator(".sample")).to_have_text(["Quiet harbor"] * 2)
    first, second = page.locator(".preview").all()
    expect(first).to_contain_text("Shown in Lato Bold. The download has no weight 600.")
    expect(second).to_have_text("Quiet harbor")
    user.sample(text := "a łźığř Жук λόγος")
    expect(first.locator(".sample")).to_have_text(text)
    assert fonts_drawn(page, ".sample") in ([True], [True] * 4)
    expect(second).to_contain_text("not in this font's files: ł ź")


def test_a_font_that_is_not_found_says_so_first_and_gets_no_ticks(page, user, draw, found, publish):
    publish("caladea", {"latin-400": ()})
    line = {"box": (20, 15, 350, 65), "text": "Quiet harbor lights"}
    font, picture = found("Caladea Regular", "Lora Regular", **line), draw()
    free = (Alternative("Tinos", "Regular", 400, False), Alternative("Lora", "Regular", 400, False))
    user.answer(font, replace(font, verdict="closest", alternatives=free), size=picture.size)
    user.upload(picture)
    expect(page.locator("#status")).to_have_text("1 font found, 1 not found")
    best = page.locator(".match").first
    best.get_by_text("Why?").click()
    expect(best).to_contain_text("cannot be shown without its file")
    expect(best).not_to_contain_text("✓")
    page.get_by_label("Download previews").check()
    expect(best).to_contain_text("✓")
    page.get_by_role("button", name="Not found").last.click()
    user.names("This font was not found.")
    expect(page.locator(".match .family")).to_have_text(["Caladea", "Tinos", "Lora"])
    expect(page.locator("#matches")).not_to_contain_text("%")
    best.get_by_text("Why?").click()
    expect(best).to_contain_text("Caladea does not fit this text")
    expect(best).not_to_contain_text("✓")


def test_freeware_has_a_search_and_open_alternatives_too(page, user, found, library):
    face = next(face for face in library.identifier.faces if face.family == "Lemon Milk")
    first = library.identifier.families[face.family].free_alternatives[0]
    user.stage(found(face.name))
    card = page.locator(".match")
    expect(card).to_contain_text("Freeware (check its terms)")
    expect(card.get_by_text("Search for it")).to_have_attribute("href", re.compile("Lemon%20Milk"))
    expect(page.locator(".row h3").first).to_contain_text(first)
    assert find_preview(library, face).facts.download == first


def test_a_commercial_match_has_a_search_and_rows_of_free_alternatives(page, user, found, publish):
    publish("arimo", {"latin-700": ("Roboto-Bold",)})
    user.stage(found("Arial Bold", color="#102030", small_caps=True))
    card, row = page.locator(".match"), page.locator(".row").first
    expect(card.get_by_text("Search for it")).to_have_attribute("href", re.compile("%22Arial%22"))
    expect(row.locator("h3")).to_have_text("Liberation Sans Bold")
    row.get_by_text("Download all previews").click()
    expect(row.locator(".sample")).to_be_visible()
    row.get_by_text("Install…").click()
    expect(row).to_contain_text("Copied.")
    assert user.clipboard() == 'deepfont get "Arimo" --install'
    row.get_by_text("Copy CSS").click()
    expect(row).to_contain_text("font-weight: 700;")
    assert "font-size: 40px;\ncolor: #102030;\nfont-variant-caps: small-caps;" in user.clipboard()
    card.get_by_text("Free alternatives").first.click()
    expect(card.locator(".sample")).to_be_visible()
    expect(card).to_contain_text("Liberation Sans, a free alternative to Arial.")
    free = (Alternative("Arimo", "Regular", 400, False),)
    user.stage(replace(found("Arial Bold"), alternatives=free))
    expect(page.locator(".row h3")).to_have_text(["Arimo Regular"])
    user.answer(found("Lora Bold", box=(50, 200, 400, 240)), found("Roboto Bold"))
    with page.expect_request("**/v1/identify?*open_only=true"):
        page.get_by_label("Open fonts only").click()
    user.names("Roboto Bold")  # The same text is still selected.


def test_a_pdfs_own_name_leads_and_a_font_is_named_only_if_its_script_can_be(page, user, found):
    def unnamed(**line):
        font = found("Roboto Bold", script="arabic", text="", **line)
        return replace(font, matches=(replace(font.matches[0], probability=0.0),))

    user.stage(
        replace(found("Lora Regular"), embedded_name="<b>Acme-Roman"),
        replace(unnamed(row=1), embedded_name="Naskh"),
        unnamed(row=2),
        found("Roboto Bold", script="cyrillic", row=3, underline=True, strikethrough=True),
    )
    chips, verdict = page.locator("#fonts button"), page.locator("#verdict")
    expect(chips).to_have_text(["<b>Acme-Roman", "Naskh", "Another script", "Roboto Bold"])
    expect(verdict).to_contain_text("calls this font <b>Acme-Roman. Its letters match Lora Regular")
    for number, words, cards in (
        (1, "calls this font Naskh", 0),
        (2, "cannot be named", 0),
        (3, "40 px · underlined · struck through", 1),
    ):
        chips.nth(number).click()
        expect(verdict).to_contain_text(words)
        expect(page.locator(".match")).to_have_count(cards)


def test_a_pdfs_sizes_are_in_pixels_too_and_why_forgets_a_failure(page, user, draw):
    user.upload(draw(), name="line.pdf", kind="PDF")
    expect(page.locator("#measures")).to_contain_text(" px at 72 dpi")
    page.route("**/v1/explain?*", lambda route: route.abort(), times=1)
    best = page.locator(".match").first
    best.get_by_text("Why?").click()
    expect(best).to_contain_text("That did not work")
    best.get_by_text("Why?").click()
    expect(best).to_contain_text("letters agree with Caladea")
