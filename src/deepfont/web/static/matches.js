// A card for each match, with its preview, its facts, and the drawer under it.

import * as api from "./api.js";
import { byId, element, hint } from "./dom.js";
import { faceName } from "./names.js";
import { loadFace, showPreview } from "./previews.js";

// `explain` takes the number of a match, and returns a promise of its drawer's content.
export function showMatches(font, explain) {
  byId("matches").className = font.verdict ?? "";
  const why = (number) => (font.missing_name ? null : () => explain(number));
  byId("matches").replaceChildren(...font.matches.map((match, number) => card(match, why(number))));
}

// An open "Why?" gains the face's own letters once they have been downloaded.
document.addEventListener("download", () => {
  for (const button of document.querySelectorAll(".why[aria-expanded=true]")) button.dispatchEvent(new Event("refill"));
});

// `why` is null for a match that comes from a name alone, and not from any letters.
function card(match, why) {
  const made = byId("match").content.firstElementChild.cloneNode(true);
  const part = (name) => made.querySelector(`.${name}`);
  part("family").textContent = match.family;
  part("style").textContent = match.style ?? "";
  part("probability").textContent = why ? percent(match.probability) : "";
  part("why").hidden = !why;
  part("facts").textContent = facts(match);
  if (/^https?:\/\//i.test(match.url ?? "")) part("home").href = match.url;
  else part("home").remove();
  showPreview(part("preview"), match);
  loadFace(match).then(({ install }) => (part("install").hidden = !install), () => {}); // The preview reports it.

  const drawer = part("drawer");
  let opened = null;
  function press(button) {
    opened = button;
    for (const other of [part("why"), part("similar")]) other.ariaExpanded = other === opened;
  }
  async function open(button, fill) {
    press(button);
    drawer.hidden = !button;
    drawer.replaceChildren(hint("One moment…"));
    try {
      const content = button && (await fill());
      if (button && opened === button) drawer.replaceChildren(...content);
    } catch (error) {
      if (opened !== button) return;
      drawer.replaceChildren(element("p", { className: "failure" }, `That did not work: ${error.message}`));
      press(null); // The next click tries again.
    }
  }
  for (const [button, fill] of [[part("why"), why], [part("similar"), () => similar(why ? faceName(match) : match.family)]]) {
    button.onclick = () => open(opened === button ? null : button, fill);
    button.addEventListener("refill", () => open(button, fill));
  }
  part("copy").onclick = () => open(part("copy"), async () => copy((await loadFace(match)).css, ""));
  part("install").onclick = () => open(part("install"), async () => {
    const { install } = await loadFace(match);
    return copy(`deepfont get "${install}" --install`, ` Run it in a terminal to install ${install}.`);
  });
  return made;
}

function percent(probability) {
  if (probability > 0.99) return "over 99%";
  return probability < 0.01 ? "under 1%" : `${Math.round(100 * probability)}%`;
}

function facts({ license, free_alternatives: alternatives, stands_in_for: originals, same_design: twins }) {
  return [
    license === "proprietary" ? "Commercial" : (license ?? "License unknown"),
    alternatives.length && `Free alternatives: ${alternatives.join(", ")}`,
    originals.length && `Stands in for ${originals.join(", ")}`,
    twins.length && `Same letters as ${twins.slice(0, 3).join(", ")}${twins.length > 3 ? " and others" : ""}`,
  ].filter(Boolean).join(" · ");
}

async function copy(text, advice) {
  const done = await navigator.clipboard.writeText(text).then(() => true, () => false);
  return [element("pre", {}, text), hint(done ? "Copied." : "Select this text to copy it.", advice)];
}

async function similar(font) {
  const others = await api.similar({ font, open_only: byId("open-only").checked });
  const rows = others.map((other) => {
    const preview = element("div", { className: "preview" });
    showPreview(preview, other);
    const style = element("span", { className: "style" }, ` ${other.style} · ${facts(other)}`);
    return element("li", {}, element("p", {}, element("strong", {}, other.family), style), preview);
  });
  return [element("ul", {}, ...rows)];
}
