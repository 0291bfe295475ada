// A card for each match, with its preview, its facts, and the drawers under it.

import * as api from "./api.js";
import { byId, element, faceName } from "./dom.js";
import { loadFace, showPreview } from "./previews.js";

// `explanation` returns a promise of the selected line's letters, compared with all the matches.
export function showMatches(font, explanation) {
  const cards = font.matches.map((match, number) => card(match, () => why(match, number, explanation)));
  byId("matches").className = font.verdict;
  byId("matches").replaceChildren(...cards);
}

function card(match, why) {
  const made = byId("match").content.firstElementChild.cloneNode(true);
  const part = (name) => made.querySelector(`.${name}`);
  part("family").textContent = match.family;
  part("style").textContent = match.style ?? "";
  part("probability").textContent = percent(match.probability);
  part("facts").textContent = facts(match);
  if (/^https?:\/\//i.test(match.url ?? "")) part("home").href = match.url;
  else part("home").remove();
  showPreview(part("preview"), match);

  const drawer = part("drawer");
  let opened = null;
  async function toggle(button, fill) {
    opened = opened === button ? null : button;
    for (const other of [part("why"), part("similar")]) other.ariaExpanded = other === opened;
    drawer.hidden = !opened;
    if (!opened) return;
    drawer.replaceChildren(hint("One moment…"));
    const content = await fill().catch((error) => [hint(`That did not work: ${error.message}`)]);
    if (opened === button) drawer.replaceChildren(...content);
  }
  part("why").onclick = () => toggle(part("why"), why);
  part("similar").onclick = () => toggle(part("similar"), () => similar(match));
  part("copy").onclick = () => {
    opened = null;
    toggle(part("copy"), () => copy(css(match)));
  };
  return made;
}

const hint = (text) => element("p", { className: "hint", role: "status" }, text);

function percent(probability) {
  if (probability > 0.99) return "over 99%";
  return probability < 0.01 ? "under 1%" : `${Math.round(100 * probability)}%`;
}

function facts({ license, stands_in_for: originals, same_design: twins }) {
  return [
    license ?? "License unknown",
    originals.length && `Stands in for ${originals.join(", ")}`,
    twins.length && `Same letters as ${twins.slice(0, 3).join(", ")}${twins.length > 3 ? " and others" : ""}`,
  ].filter(Boolean).join(" · ");
}

function css({ family, style, weight, italic }) {
  const quoted = family.replace(/["\\<\p{Cc}]/gu, (c) => `\\${c.codePointAt(0).toString(16)} `);
  const [, degree, width] = /\b(Ultra|Extra|Semi)?(Condensed|Expanded)\b/.exec(style) ?? [];
  const [, size] = /\b(\d+)pt\b/.exec(style) ?? [];
  return [
    `font-family: "${quoted}";`,
    `font-weight: ${weight ?? 400};`,
    `font-style: ${italic ? "italic" : "normal"};`,
    width && `font-stretch: ${degree ? `${degree}-` : ""}${width};`.toLowerCase(),
    size && `font-variation-settings: "opsz" ${size};`,
  ].filter(Boolean).join("\n");
}

async function copy(text) {
  const done = await navigator.clipboard.writeText(text).then(() => true, () => false);
  return [element("pre", {}, text), hint(done ? "Copied." : "Select this text to copy it.")];
}

async function similar(match) {
  const rows = (await api.similar(faceName(match))).map((other) => {
    const preview = element("div", { className: "preview" });
    showPreview(preview, other);
    const style = element("span", { className: "style" }, ` ${other.style} · ${facts(other)}`);
    return element("li", {}, element("p", {}, element("strong", {}, other.family), style), preview);
  });
  return [element("ul", {}, ...rows)];
}

async function why(match, number, explanation) {
  const [{ image, letters }, family] = await Promise.all([explanation(), loadFace(match)]);
  const line = element("img", { src: image });
  await line.decode();
  const items = letters.map(({ text, start, end, similarity, agrees }) => {
    const canvas = element("canvas", { width: Math.ceil((end - start) * line.width), height: line.height });
    canvas.getContext("2d").drawImage(line, -start * line.width, 0);
    const own = element("span", { className: "own" }, family ? text : "");
    own.style.fontFamily = family ?? "";
    const title = `${text} ${agrees[number] ? "agrees" : "differs"}: similarity ${similarity[number].toFixed(2)}`;
    const properties = { className: agrees[number] ? "" : "differs", title, ariaLabel: title };
    return element("li", properties, canvas, own, agrees[number] ? "✓" : "✕");
  });
  const differing = letters.filter((letter) => !letter.agrees[number]).map((letter) => letter.text);
  const summary = `${letters.length - differing.length} of ${letters.length} letters agree with ${match.family}.`;
  const others = differing.length ? ` These differ: ${[...new Set(differing)].join(" ")}` : "";
  return [hint(summary + others), element("ul", { className: "letters" }, ...items)];
}
