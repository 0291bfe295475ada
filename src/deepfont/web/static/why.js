// Why a run matches a face or not: each of its letters, above the face's own.

import * as api from "./api.js";
import { element, hint } from "./dom.js";
import { faceName } from "./names.js";
import { loadFace } from "./previews.js";

// Returns a function that explains a font's match by its number. One answer serves all the matches.
export function explainer(file, page, font, line) {
  // The box of a tilted or bent run holds parts of its neighbors too, which its polygon leaves out.
  const polygon = Math.abs(line.angle) >= 1 || line.polygon.length > 4 ? line.polygon.join() || null : null;
  const margin = (line.size_px ?? 0) / (polygon ? 1 : 8);
  const box = line.box.map((edge, side) => edge + (side < 2 ? -margin : margin));
  let answer = null;
  return async (number) => {
    answer ??= await api.explain(file, { page, box, polygon }, font.matches.map(faceName));
    return compare(answer, font.matches[number], number);
  };
}

async function compare({ image, letters }, match, number) {
  if (!letters.length) return [hint("This text is matched by its style as a whole, not letter by letter.")];
  const line = element("img", { src: image });
  const [face] = await Promise.all([loadFace(match), line.decode()]);
  const items = letters.map(({ text, start, end, similarity, agrees }) => {
    const canvas = element("canvas", { width: Math.ceil((end - start) * line.width), height: line.height });
    canvas.getContext("2d").drawImage(line, -start * line.width, 0);
    const own = element("span", { className: "own" }, face.exact && face.has(text) ? text : "");
    own.style.fontFamily = face.family;
    const title = `${text} ${agrees[number] ? "agrees" : "differs"}: similarity ${similarity[number].toFixed(2)}`;
    const properties = { className: agrees[number] ? "" : "differs", title, ariaLabel: title };
    return element("li", properties, canvas, own, agrees[number] ? "✓" : "✕");
  });
  const differing = letters.filter((letter) => !letter.agrees[number]).map((letter) => letter.text);
  const summary = `${letters.length - differing.length} of ${letters.length} letters agree with ${match.family}.`;
  const others = differing.length ? ` These differ: ${[...new Set(differing)].join(" ")}` : "";
  return [hint(summary + others), element("ul", { className: "letters" }, ...items)];
}
