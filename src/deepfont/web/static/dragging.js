// Dragging on the picture, which either draws a box to read or pans.

import { byId, clamp } from "./dom.js";
import { onPage, pageSize } from "./zoom.js";

const SMALLEST_DRAG = 8; // A shorter move on the screen is a click.
const SMALLEST_BOX = 4;
const [mat, stage, box] = ["mat", "stage", "drag"].map(byId);
let chosen = null; // This is the region on display, which comes back if a drag is given up.
let drag = null;

export function showRegion(region) {
  place((chosen = region));
}

function place(region) {
  box.hidden = !region;
  if (!region) return;
  const [left, top, right, bottom] = region;
  const [x, y] = [100 / pageSize().width, 100 / pageSize().height];
  box.style.inset = `${top * y}% ${100 - right * x}% ${100 - bottom * y}% ${left * x}%`;
}

function regionBetween(...points) {
  const { width, height } = pageSize();
  const [xs, ys] = [width, height].map((most, axis) => points.map((point) => Math.round(clamp(point[axis], 0, most))));
  return [Math.min(...xs), Math.min(...ys), Math.max(...xs), Math.max(...ys)];
}

function useTool(tool) {
  mat.dataset.tool = tool;
  for (const name of ["box", "pan"]) byId(`tool-${name}`).ariaPressed = name === tool;
}

byId("tool-box").onclick = () => useTool("box");
byId("tool-pan").onclick = () => useTool("pan");
useTool(matchMedia("(pointer: coarse)").matches ? "pan" : "box");

export function onRegion(choose) {
  stage.onpointerdown = (event) => {
    const pans = mat.dataset.tool === "pan" || event.button === 1 || event.shiftKey;
    // The browser pans for a finger by itself, and a second finger starts a pinch.
    const isOurs = event.isPrimary && event.button < 2 && !(pans && event.pointerType === "touch");
    drag = isOurs ? { pans, start: event, from: onPage(event).point, scrolled: [mat.scrollLeft, mat.scrollTop] } : null;
    place(chosen);
    if (event.button === 1) event.preventDefault();
  };
  stage.onpointermove = (event) => {
    if (!drag || !event.buttons) return;
    const [dx, dy] = [event.x - drag.start.x, event.y - drag.start.y];
    if (!stage.hasPointerCapture(event.pointerId) && Math.hypot(dx, dy) < SMALLEST_DRAG) return;
    stage.setPointerCapture(event.pointerId); // The click that ends the drag then selects no line.
    if (drag.pans) mat.scrollTo(drag.scrolled[0] - dx, drag.scrolled[1] - dy);
    else place((drag.region = regionBetween(drag.from, onPage(event).point)));
  };
  stage.onpointerup = stage.onpointercancel = (event) => {
    const [left, top, right, bottom] = drag?.region ?? [0, 0, 0, 0];
    if (event.type === "pointerup" && Math.min(right - left, bottom - top) >= SMALLEST_BOX) choose(drag.region);
    else place(chosen);
    drag = null;
  };
}
