"""What the page says about a font and its matches, for results that the tests make up."""

from dataclasses import replace

from playwright.sync_api import expect


def fonts_drawn(page, selector):
    """Return whether each font that Chromium used for an element's text is a web font."""
    session = page.context.new_cdp_session(page)
    root = session.send("DOM.getDocument")["root"]["nodeId"]
    node = session.send("DOM.querySelector", {"nodeId": root, "selector": selector})
    session.send("CSS.enable")
    return [f["isCustomFont"] for f in session.send("CSS.getPlatformFontsForNode", node)["fonts"]]


def test_a_download_is_asked_for_and_then_serves_every_preview(
    page, user, found, registry, publish
):
    user.stage(found("Lato SemiBold", "Lato Regular"))
    buttons = page.get_by_role("button", name="Download Lato from Fontsource")
    expect(buttons).to_have_count(2)
    assert registry.requests == []
    buttons.first.click()
    expect(page.locator(".failure").first).to_contain_text("The download failed")
    subsets = {"latin-ext": "łźığř", "cyrillic": "Жук", "greek": "λόγος"}
    files = {f"{name}-700": ("Roboto-Bold", text) for name, text in subsets.items()}
    publish("lato", files | {"latin-400": ("Roboto-Regular",), "latin-700": ("Roboto-Bold",)})
    held = []
    page.route("**/v1/downloads?*", lambda route: held.append(route))
    page.keyboard.press("Enter")  # The button has kept the focus.
    expect(page.locator(".preview progress")).to_have_count(2)
    expect(page.locator("#tasks")).to_have_text("Downloading Lato…")
    held[0].continue_()
    expect(page.locator(".sample")).to_have_text(["Quiet harbor"] * 2)
    first, second = page.locator(".preview").all()
    expect(first).to_contain_text("Shown in Lato Bold. The download has no weight 600.")
    expect(second).to_have_text("Quiet harbor")
    user.retype(text := "a łźığř Жук λόγος")
    expect(first.locator(".sample")).to_have_text(text)
    assert fonts_drawn(page, ".sample") in ([True], [True] * 4)
    expect(second).to_contain_text("not in this font's files: ł ź")


def test_a_commercial_match_is_previewed_in_its_free_alternative(page, user, found, publish):
    publish("arimo", {"latin-700": ("Roboto-Bold",)})
    user.stage(found("Arial Bold"))
    card = page.locator(".match")
    expect(card).to_contain_text("Commercial · Free alternatives: Liberation Sans, ")
    card.get_by_text("Download Arimo").click()
    expect(card.locator(".sample")).to_be_visible()
    expect(card).to_contain_text("Liberation Sans, a free alternative to Arial.")
    card.get_by_text("Install…").click()
    expect(card).to_contain_text("Copied.")
    assert page.evaluate("navigator.clipboard.readText()") == 'deepfont get "Arimo" --install'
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
