// Drawing a box to read, by dragging or with the keyboard, and panning by dragging.

import { byId, clamp, say } from "./dom.js";
import { onPage, pageSize } from "./zoom.js";

const SMALLEST_DRAG = 8; // A shorter move on the screen is a click.
const SMALLEST_BOX = 4;
const KEY_STEP = 10; // In pixels of the screen.
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const [mat, stage, box] = ["mat", "stage", "drag"].map(byId);
let chosen = null; // This is the region on display, which comes back if a drag is given up.
let drag = null;
let draft = null; // This is the region that the keyboard is drawing.
let choose = null;

export const onRegion = (handler) => (choose = handler);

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

byId("tool-box").onclick = (event) => {
  useTool("box");
  if (!event.detail) startDraft(); // The keyboard pressed the button.
};
byId("tool-pan").onclick = () => useTool("pan");
useTool(matchMedia("(pointer: coarse)").matches ? "pan" : "box");

function finish(region) {
  const [left, top, right, bottom] = region ?? [0, 0, 0, 0];
  if (Math.min(right - left, bottom - top) >= SMALLEST_BOX) choose(region);
  else place(chosen);
}

// A drag may start on the mat around the picture, but not on its scrollbars.
mat.onpointerdown = (event) => {
  const pans = mat.dataset.tool === "pan" || event.button === 1 || event.shiftKey;
  const onScrollbar = event.target === mat && (event.offsetX >= mat.clientWidth || event.offsetY >= mat.clientHeight);
  // The browser pans for a finger by itself, and a second finger starts a pinch.
  const isOurs = event.isPrimary && event.button < 2 && !(pans && event.pointerType === "touch");
  const starts = isOurs && !onScrollbar && !stage.hidden && !event.target.matches("input");
  drag = starts ? { pans, start: event, from: onPage(event).point, scrolled: [mat.scrollLeft, mat.scrollTop] } : null;
  showDraft(null);
  if (event.button === 1) event.preventDefault();
};
mat.onpointermove = (event) => {
  if (!drag || !event.buttons) return;
  const [dx, dy] = [event.x - drag.start.x, event.y - drag.start.y];
  if (!mat.hasPointerCapture(event.pointerId) && Math.hypot(dx, dy) < SMALLEST_DRAG) return;
  mat.setPointerCapture(event.pointerId); // The click that ends the drag then selects no line.
  if (drag.pans) mat.scrollTo(drag.scrolled[0] - dx, drag.scrolled[1] - dy);
  else place((drag.region = regionBetween(drag.from, onPage(event).point)));
};
mat.onpointerup = mat.onpointercancel = (event) => {
  finish(event.type === "pointerup" ? drag?.region : null);
  drag = null;
};

function showDraft(region) {
  place((draft = region) ?? chosen);
  say("keys", draft && "The arrow keys move the box, and with Shift they resize it. Enter reads it, and Escape gives up.");
  if (draft) box.scrollIntoView({ block: "nearest", inline: "nearest" });
}

// The keyboard starts from the box that is there, or else from one in the middle of what is in view.
function startDraft() {
  if (stage.hidden) return;
  const { x, y, width, height } = mat.getBoundingClientRect();
  const at = (across, down) => onPage({ clientX: x + across * width, clientY: y + down * height }).point;
  mat.focus();
  showDraft(chosen ?? regionBetween(at(0.25, 0.4), at(0.75, 0.6)));
}

function nudged([left, top, right, bottom], direction, resizes) {
  const { width, height } = pageSize();
  const [dx, dy] = direction.map((sign) => sign * Math.ceil((KEY_STEP * width) / stage.clientWidth));
  if (resizes) return [left, top, clamp(right + dx, left + SMALLEST_BOX, width), clamp(bottom + dy, top + SMALLEST_BOX, height)];
  const [across, down] = [clamp(dx, -left, width - right), clamp(dy, -top, height - bottom)];
  return [left + across, top + down, right + across, bottom + down];
}

mat.onblur = () => showDraft(null);
byId("workspace").addEventListener("keydown", (event) => {
  if (event.altKey || event.ctrlKey || event.metaKey || event.target.matches("input, select")) return;
  if (event.key.toLowerCase() === "b") startDraft();
  else if (draft && event.key in ARROWS) showDraft(nudged(draft, ARROWS[event.key], event.shiftKey));
  else if (draft && ["Enter", "Escape"].includes(event.key)) {
    const region = event.key === "Enter" ? draft : null;
    showDraft(null);
    finish(region);
  } else return;
  event.preventDefault();
  event.stopPropagation();
});
