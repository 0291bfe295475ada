// Why a run matches a face or not: each of its letters, above the face's own.

import * as api from "./api.js";
import { element, hint } from "./dom.js";
import { faceName } from "./names.js";
import { loadFace } from "./previews.js";

const LEAST_PROBABILITY = 0.05; // A runner-up that is less likely than this does not fit.

// Returns a function that explains one of some faces. One answer of the server serves them all.
export function explainer({ file, query: { page }, font, line }, faces) {
  // The box of a tilted or bent run holds parts of its neighbors too, which its polygon leaves out.
  const polygon = Math.abs(line.angle) >= 1 || line.polygon.length > 4 ? line.polygon.join() || null : null;
  const margin = (line.size_px ?? 0) / (polygon ? 1 : 8);
  const box = line.box.map((edge, side) => edge + (side < 2 ? -margin : margin));
  let answer = null;
  return async (face) => {
    answer ??= await api.explain(file, { page, box, polygon }, faces.map(faceName));
    const fits = font.verdict !== "closest" && (face === faces[0] || face.probability >= LEAST_PROBABILITY);
    return compare(answer, face, faces.indexOf(face), fits);
  };
}

// A tick vouches for a letter, so it needs a face that fits, and the face's own letter to check it by.
async function compare({ image, letters }, match, number, fits) {
  if (!letters.length) return [hint("This text is matched by its style as a whole, not letter by letter.")];
  const line = element("img", { src: image });
  const [face] = await Promise.all([loadFace(match), line.decode()]);
  const items = letters.map(({ text, start, end, similarity, agrees }) => {
    const canvas = element("canvas", { width: Math.ceil((end - start) * line.width), height: line.height });
    canvas.getContext("2d").drawImage(line, -start * line.width, 0);
    const own = element("span", { className: "own" }, face.exact && face.has(text) ? text : "");
    own.style.fontFamily = face.family;
    const opinion = !agrees[number] ? "differs" : fits && own.textContent ? "agrees" : "";
    const title = `${`${text} ${opinion}`.trim()}: similarity ${similarity[number].toFixed(2)}`;
    const sign = { differs: "✕", agrees: "✓" }[opinion] ?? "";
    return element("li", { className: opinion, title, ariaLabel: title }, canvas, own, sign);
  });
  const differing = letters.filter((letter) => !letter.agrees[number]).map((letter) => letter.text);
  const summary = [
    fits ? `${letters.length - differing.length} of ${letters.length} letters agree with ${match.family}.` : `${match.family} does not fit this text as a whole.`,
    differing.length && `These differ${fits ? "" : " most"}: ${[...new Set(differing)].join(" ")}.`,
    !face.exact && "Its own letters cannot be shown without its file, so none is ticked.",
  ];
  return [hint(summary.filter(Boolean).join(" ")), element("ul", { className: "letters" }, ...items)];
}
