// The fonts of one result, and the verdict on the one that is selected.

import { byId, clamp, count, element, mark, say } from "./dom.js";
import { showMatches } from "./matches.js";
import { faceName, fontLabel, isNamed } from "./names.js";
import { followRun } from "./overlay.js";
import { highlight, reveal, showOutlines } from "./outlines.js";
import { depthIn, outlineOf, thickness } from "./polygons.js";
import { suggestSample } from "./previews.js";
import { pageSize, setPageSize } from "./zoom.js";

const [LINE_HEIGHT, MOST_HEIGHT] = [56, 112]; // In pixels of the screen. A bent or vertical run needs more height.
const LEAST_EM = 20; // A long run is cut off rather than shown smaller than this.
const CARD_EDGES = 36; // A preview has this much less room, and should fit at the same size.
const SHARPNESS = 2;

const longest = (font) => font.lines.reduce((a, b) => (b.text.length > a.text.length ? b : a));

let selected = null; // When a page is read again, such as for open fonts only, this text stays selected.

function selectedAgain(file, { page, fonts }) {
  if (selected?.file !== file || selected.page !== page) return null;
  const [left, top, right, bottom] = (selected.line.words[0] ?? selected.line).box;
  const holdsIt = (line) => depthIn(outlineOf(line), [(left + right) / 2, (top + bottom) / 2]) > 0;
  const font = fonts.find((each) => each.lines.some(holdsIt));
  return font && [font, font.lines.find(holdsIt)];
}

export function clearResult() {
  byId("found").hidden = true;
  byId("matches").replaceChildren();
  showOutlines({ fonts: [] });
  followRun(null);
}

export function showResult(file, result, query) {
  const [{ fonts }, region] = [result, query.box];
  const missing = result.missing_fonts.filter((name) => !fonts.some((font) => font.missing_name === name));
  const chips = fonts.map((font, number) => mark(element("button", { onclick: () => visit(font) }, fontLabel(font)), number));
  const total = fonts.length + missing.length;
  const unknown = fonts.filter((font) => font.verdict === "closest" && !font.embedded_name && !font.missing_name).length;
  const named = `${total ? count(total - unknown, "font") : "No text"} ${region ? "in your box" : "found"}`;
  const both = unknown < total ? `${named}, ${unknown} not found` : `${count(unknown, "font")} not found`;
  byId("status").textContent = unknown ? both : named;
  byId("fonts").replaceChildren(...chips);
  say("missing", missing.length && `The file names these fonts too, but does not embed them: ${missing.join(", ")}`);
  const others = region ? [] : result.embedded_fonts.filter((name) => !fonts.some((font) => font.embedded_name === name));
  const also = others.length < result.embedded_fonts.length ? "also " : "";
  say("embedded", others.length && `The file ${also}embeds these fonts: ${others.join(", ")}`);
  byId("found").hidden = false;
  byId("nothing").hidden = total > 0;
  byId("detail").hidden = !fonts.length;
  setPageSize(result);
  showOutlines(result, select);
  const again = selectedAgain(file, result);
  if (again) select(...again);
  else if (fonts.length) visit(fonts[0]);
  else {
    followRun(null);
    byId("found").scrollIntoView({ block: "nearest" });
  }

  function visit(font) {
    select(font, longest(font));
    reveal(longest(font));
  }

  function select(font, line) {
    selected = { file, page: result.page, line };
    chips.forEach((chip, number) => (chip.ariaPressed = fonts[number] === font));
    const chip = chips[fonts.indexOf(font)];
    byId("fonts").scrollLeft = chip.offsetLeft - (byId("fonts").clientWidth - chip.offsetWidth) / 2;
    highlight(font, line);
    byId("verdict").replaceChildren(...verdict(font), measures(line, result.dpi));
    suggestSample(line);
    byId("matches").style.setProperty("--sample-size", `${clamp(drawCrop(byId("crop"), line), 20, 64)}px`);
    byId("crop").hidden = Boolean(font.missing_name); // Those letters are a substitute's.
    // Nothing can be said of a family that a PDF names and deepfont has never heard of.
    const hasCards = font.missing_name ? font.matches[0].license !== null : isNamed(font);
    byId("sample-field").hidden = !hasCards;
    const run = hasCards ? { file, query, font, line } : null;
    showMatches(run);
    followRun(run);
    byId("verdict").scrollIntoView({ block: "nearest" });
  }
}

function verdict(font) {
  const strong = (name) => element("strong", {}, name);
  if (font.embedded_name) {
    return ["The file calls this font ", strong(font.embedded_name), ". ", element("small", {}, shapesSuggest(font))];
  }
  if (font.missing_name) {
    const caution = element("small", {}, "It does not embed that font, so the picture shows a substitute.");
    return ["The file asks for ", strong(font.missing_name), ". ", caution];
  }
  if (!isNamed(font)) return ["No font in the catalog has this script, so this one cannot be named."];
  const name = strong(faceName(font.matches[0]));
  return {
    confident: ["This is ", name, "."],
    likely: ["This is probably ", name, ", though other fonts could look like this."],
    closest: [strong("This font was not found."), element("small", {}, "No font in the catalog fits it, so these are only lookalikes.")],
  }[font.verdict];
}

function shapesSuggest(font) {
  if (!isNamed(font)) return "No font in the catalog has its script.";
  const name = faceName(font.matches[0]);
  return {
    confident: `Its letters match ${name}.`,
    likely: `Its letters look like ${name}.`,
    closest: `No font in the catalog fits its letters well. The nearest is ${name}.`,
  }[font.verdict];
}

function measures({ size_px: pixels, size_pt: points, color, underline, strikethrough, small_caps: smallCaps, vertical }, dpi) {
  const swatch = element("span", { className: "swatch" });
  swatch.style.background = color;
  const facts = [
    points && `${Math.round(points)} pt`,
    pixels && `${Math.round(pixels)} px${points ? ` at ${Math.round(dpi)} dpi` : ""}`,
    smallCaps && "small capitals",
    vertical && "vertical",
    underline && "underlined",
    strikethrough && "struck through",
  ];
  return element("small", { id: "measures" }, ...facts.filter(Boolean).map((fact) => `${fact} · `), swatch, ` ${color}`);
}

// Cuts a run from the picture and turns it level, to compare with the previews. Returns its em on the screen.
function drawCrop(canvas, line) {
  const turn = (line.angle * Math.PI) / 180;
  const [cos, sin, points] = [Math.cos(turn), Math.sin(turn), outlineOf(line)];
  const [xs, ys] = [points.map(([x, y]) => x * cos - y * sin), points.map(([x, y]) => x * sin + y * cos)];
  const band = thickness(points);
  const em = line.size_px ?? band;
  const [left, top] = [Math.min(...xs) - band / 6, Math.min(...ys) - band / 16];
  const [width, height] = [Math.max(...xs) + band / 6 - left, Math.max(...ys) + band / 16 - top];
  const room = canvas.parentElement.clientWidth - CARD_EDGES;
  const tallest = (points.length > 4 && height > 1.5 * band ? MOST_HEIGHT : LINE_HEIGHT) / height;
  const zoom = line.vertical ? LINE_HEIGHT / 2 / em : Math.min(tallest, Math.max(room / width, LEAST_EM / em));
  const [across, down] = [Math.min(width * zoom, room), Math.min(height * zoom, MOST_HEIGHT)];
  Object.assign(canvas, { width: SHARPNESS * across, height: SHARPNESS * down });
  canvas.style.width = `${canvas.width / SHARPNESS}px`;
  const context = Object.assign(canvas.getContext("2d"), { imageSmoothingQuality: "high" });
  context.scale(SHARPNESS * zoom, SHARPNESS * zoom);
  context.translate(-left, -top);
  context.rotate(turn);
  context.drawImage(byId("picture"), 0, 0, pageSize().width, pageSize().height);
  return zoom * em;
}
