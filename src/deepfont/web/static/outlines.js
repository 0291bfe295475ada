// An outline on each run of text, which a click or the arrow keys select.

import { byId, mark } from "./dom.js";
import { fontLabel } from "./names.js";
import { depthIn, grown, outlineOf, thickness } from "./polygons.js";
import { onPage } from "./zoom.js";

const REACH = 10; // A click that misses a run by this many pixels of the screen still selects it.
const MARGIN = 0.08; // An outline stands this share of its height away from the letters.
const [stage, outlines] = ["stage", "outlines"].map(byId);
let runs = [];
let hovered = null;

export function showOutlines({ fonts, width = 1, height = 1 }, select) {
  runs = fonts.flatMap((font, number) =>
    font.lines.map((line) => {
      const points = outlineOf(line);
      const shape = mark(document.createElementNS(outlines.namespaceURI, "polygon"), number);
      shape.setAttribute("points", grown(points, MARGIN * thickness(points)).join(" "));
      Object.assign(shape, { role: "button", ariaLabel: `${line.text || "Text"}: ${fontLabel(font)}` });
      return { font, line, points, shape, thickness: thickness(points), select: () => select(font, line) };
    }),
  );
  runs.sort((a, b) => a.line.row - b.line.row || a.line.place - b.line.place);
  outlines.setAttribute("viewBox", `0 0 ${width} ${height}`);
  // A white casing lies under the outlines, so that each shows on a ground of its own color too.
  const casing = document.createElementNS(outlines.namespaceURI, "path");
  casing.setAttribute("d", runs.map((run) => `M${run.shape.getAttribute("points")}Z`).join(""));
  outlines.replaceChildren(casing, ...runs.map((run) => run.shape));
  hover(null);
}

export function highlight(font, line) {
  for (const run of runs) {
    run.shape.ariaPressed = run.line === line;
    run.shape.tabIndex = run.line === line ? 0 : -1;
    run.shape.classList.toggle("same", run.font === font);
  }
}

// Pans to a run if its middle is out of sight. The page itself stays where it is.
export function reveal(line) {
  const mat = byId("mat");
  const [seen, run] = [mat, runs.find((each) => each.line === line).shape].map((part) => part.getBoundingClientRect());
  const offset = (start, length) => {
    const away = run[start] + Math.min(run[length], 0.8 * seen[length]) / 2 - seen[start] - seen[length] / 2;
    return Math.abs(away) > 0.45 * seen[length] ? away : 0;
  };
  mat.scrollBy(offset("x", "width"), offset("y", "height"));
}

// Where outlines overlap, a point belongs to the run whose middle it is nearest, for that run's height.
function runAt(event) {
  const { point, scale } = onPage(event);
  let [best, most] = [null, -REACH / scale];
  for (const run of runs) {
    const depth = depthIn(run.points, point);
    const claim = depth > 0 ? depth / run.thickness : depth;
    if (claim > most) [best, most] = [run, claim];
  }
  return best;
}

function hover(run) {
  hovered?.shape.classList.remove("hovered");
  (hovered = run)?.shape.classList.add("hovered");
  stage.title = run?.shape.ariaLabel ?? "";
}

function choose(run) {
  run?.select();
  run?.shape.focus({ preventScroll: true });
}

const runOf = (shape) => runs.find((run) => run.shape === shape);

// A screen reader's click has no place, only a target.
outlines.onclick = (event) => choose(event.detail ? runAt(event) : runOf(event.target));
outlines.onpointermove = (event) => hover(runAt(event));
outlines.onpointerleave = () => hover(null);
outlines.onkeydown = (event) => {
  const step = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1, Enter: 0, " ": 0 }[event.key];
  if (step === undefined || event.altKey || event.ctrlKey || event.metaKey) return; // Alt+Left goes back.
  event.preventDefault();
  const next = runs.at((runs.indexOf(runOf(event.target)) + step) % runs.length);
  choose(next);
  reveal(next.line);
};
