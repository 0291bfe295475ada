// The fonts of one result, and the verdict on the one that is selected.

import * as api from "./api.js";
import { byId, count, element, faceName, fontLabel, isLatin, mark } from "./dom.js";
import { showMatches } from "./matches.js";
import { drawCrop, highlight, showLines } from "./stage.js";

const longest = (font) => font.lines.reduce((a, b) => (b.text.length > a.text.length ? b : a));
let typed = false; // the user's own sample text outlasts a change of line
byId("sample").addEventListener("input", () => (typed = byId("sample").value !== ""));

export function showResult(file, result, region) {
  const chips = result.fonts.map((font, number) =>
    mark(element("button", { onclick: () => select(font, longest(font)) }, fontLabel(font)), number),
  );
  const total = result.fonts.length + result.missing_fonts.length;
  const found = total ? count(total, "font") : "No text";
  byId("status").textContent = `${found} ${region ? "in your box" : "found"}`;
  byId("fonts").replaceChildren(...chips);
  const missing = result.missing_fonts.join(", ");
  byId("missing").hidden = !missing;
  byId("missing").textContent = `The PDF names these fonts but does not embed them, so their text is shown in a substitute and is not matched: ${missing}`;
  byId("nothing").hidden = chips.length > 0 || missing !== "";
  byId("detail").hidden = !chips.length;
  showLines(result, region, select);
  chips[0]?.click();

  function select(font, line) {
    chips.forEach((chip, number) => (chip.ariaPressed = result.fonts[number] === font));
    highlight(font, line);
    byId("verdict").replaceChildren(...verdict(font), measures(line));
    if (!typed) byId("sample").value = line.text || "Handgloves";
    const em = drawCrop(byId("crop"), line);
    byId("matches").style.setProperty("--sample-size", `${Math.min(Math.max(em, 20), 64)}px`);

    const margin = (line.size_px ?? 0) / 8;
    const box = line.box.map((edge, side) => edge + (side < 2 ? -margin : margin));
    let letters = null;
    const explanation = () => (letters ??= api.explain(file, result.page, box, font.matches.map(faceName)));
    showMatches(isLatin(font) ? font : { matches: [] }, explanation);
  }
}

function verdict(font) {
  if (!isLatin(font)) return ["These are not Latin letters, so their font cannot be named."];
  const name = element("strong", {}, faceName(font.matches[0]));
  return {
    confident: ["This is ", name, "."],
    likely: ["This is probably ", name, ", though other fonts could look like this."],
    closest: ["No font in the catalog fits this well. The nearest is ", name, "."],
  }[font.verdict];
}

function measures({ size_px: pixels, size_pt: points, color }) {
  const swatch = element("span", { className: "swatch" });
  swatch.style.background = color;
  const size = points ? `${Math.round(points)} pt · ` : pixels ? `${Math.round(pixels)} px · ` : "";
  return element("small", {}, size, swatch, ` ${color}`);
}
