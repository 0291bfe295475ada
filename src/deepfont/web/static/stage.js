// The image, with a button on each line of text, and the box that can be dragged over it.

import { byId, element, fontLabel, mark } from "./dom.js";

const SMALLEST_DRAG = 8; // pixels on the screen; less is a click
const [stage, picture, boxes, drag] = ["stage", "picture", "boxes", "drag"].map(byId);
let size = { width: 1, height: 1 }; // of the page, in the result's pixels
let runs = [];

export async function showPicture(blob) {
  URL.revokeObjectURL(picture.src);
  picture.src = URL.createObjectURL(blob);
  await picture.decode();
}

export function clearPicture() {
  picture.removeAttribute("src");
  boxes.replaceChildren();
  drag.hidden = true;
}

function place(target, [left, top, right, bottom]) {
  const [x, y] = [100 / size.width, 100 / size.height];
  Object.assign(target.style, {
    left: `${left * x}%`,
    top: `${top * y}%`,
    width: `${(right - left) * x}%`,
    height: `${(bottom - top) * y}%`,
  });
}

export function showLines(result, region, select) {
  size = result;
  runs = result.fonts.flatMap((font, number) =>
    font.lines.map((line) => {
      const ariaLabel = `${line.text || "Text"}: ${fontLabel(font)}`;
      const button = element("button", { ariaLabel, title: ariaLabel, onclick: () => select(font, line) });
      place(mark(button, number), line.box);
      return { font, line, button };
    }),
  );
  runs.sort((a, b) => a.line.row - b.line.row || a.line.place - b.line.place);
  boxes.replaceChildren(...runs.map((run) => run.button));
  drag.hidden = !region;
  if (region) place(drag, region);
}

export function highlight(font, line) {
  for (const run of runs) {
    run.button.ariaPressed = run.line === line;
    run.button.tabIndex = run.line === line ? 0 : -1;
    run.button.classList.toggle("same", run.font === font);
  }
}

// Draws a line upright. For a tilted one, its box is the bounds of a thinner rectangle.
export function drawCrop(canvas, { box: [left, top, right, bottom], angle, size_px: em }) {
  const turn = (Math.abs(angle) < 1 ? 0 : angle * Math.PI) / 180;
  const [cos, sin] = [Math.abs(Math.cos(turn)), Math.abs(Math.sin(turn))];
  const [wide, high] = [right - left, bottom - top];
  const height = turn ? 1.4 * (em ?? Math.min(wide, high)) : 1.06 * high;
  const width = (cos > sin ? wide / cos : high / sin) + 0.3 * height;
  const zoom = 112 / height;
  Object.assign(canvas, { width: Math.min(width * zoom, 1600), height: height * zoom });
  const context = Object.assign(canvas.getContext("2d"), { imageSmoothingQuality: "high" });
  context.scale(zoom, zoom);
  context.translate(width / 2, height / 2);
  context.rotate(turn);
  context.drawImage(picture, -(left + right) / 2, -(top + bottom) / 2, size.width, size.height);
  return (zoom * Math.min(56 / canvas.height, canvas.clientWidth / canvas.width)) * (em ?? height); // the em on screen
}

boxes.onkeydown = (event) => {
  const step = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 }[event.key];
  if (!step || event.altKey || event.ctrlKey || event.metaKey) return; // Alt+Left goes back a page.
  event.preventDefault();
  const next = runs.at((runs.findIndex((run) => run.button === event.target) + step) % runs.length);
  next.button.focus();
  next.button.click();
};

export function onRegion(choose) {
  let start = null;
  let region = null;
  stage.onpointerdown = (event) => ([start, region] = [event.button ? null : event, null]);
  stage.onpointermove = (event) => {
    if (!start || !event.buttons) return;
    if (!region && Math.hypot(event.x - start.x, event.y - start.y) < SMALLEST_DRAG) return;
    stage.setPointerCapture(event.pointerId);
    const shown = picture.getBoundingClientRect();
    const span = (ends, origin, length, pixels) =>
      ends.map((end) => Math.round(pixels * Math.min(Math.max((end - origin) / length, 0), 1))).sort((a, b) => a - b);
    const [left, right] = span([start.x, event.x], shown.x, shown.width, size.width);
    const [top, bottom] = span([start.y, event.y], shown.y, shown.height, size.height);
    place(drag, (region = [left, top, right, bottom]));
    drag.hidden = false;
  };
  stage.onpointerup = stage.onpointercancel = (event) => {
    const whole = region && region[2] > region[0] + 3 && region[3] > region[1] + 3;
    if (whole && event.type === "pointerup") choose(region);
    else if (region) drag.hidden = true;
    start = region = null;
  };
}
