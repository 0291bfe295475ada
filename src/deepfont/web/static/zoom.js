// The picture, at the size that the user chooses. The mat around it scrolls, which is how it pans.

import { byId, clamp } from "./dom.js";

const [mat, stage, picture] = ["mat", "stage", "picture"].map(byId);
const STEP = 1.5;
const MOST = 8; // This many pixels of the screen for one of the picture.
const LEAST_WHOLE = 0.75; // A picture starts whole if it is then this share of its full width, or more.
let size = { width: 1, height: 1 }; // The page's pixels. A huge page's picture has fewer.
let scale = 1;
let fitting = null; // While the user has not zoomed, this gives the scale for the window's size.

export const pageSize = () => size;

export function setPageSize({ width, height }) {
  scale *= size.width / width;
  size = { width, height };
  resize(fitting?.() ?? scale);
}

// Returns the place on the page of a pointer's event, and the pixels of the screen for one of the page.
export function onPage({ clientX, clientY }) {
  const { x, y } = stage.getBoundingClientRect();
  return { point: [(clientX - x) / scale, (clientY - y) / scale], scale };
}

export async function showPicture(blob) {
  URL.revokeObjectURL(picture.src);
  stage.hidden = true;
  if (!blob) return picture.removeAttribute("src");
  picture.src = URL.createObjectURL(blob);
  await new Promise((resolve, reject) => {
    picture.onload = resolve;
    picture.onerror = () => reject(new Error("the browser cannot show it"));
  });
  size = { width: picture.naturalWidth, height: picture.naturalHeight };
  stage.hidden = false;
  fit(() => (wholeScale() < LEAST_WHOLE * widthScale() ? widthScale() : wholeScale()));
  mat.scrollTo(0, 0);
}

const padding = () => 2 * parseFloat(getComputedStyle(mat).paddingLeft) + 1;
const widthScale = () => Math.min((mat.clientWidth - padding()) / size.width, 2);
const wholeScale = () => Math.min(widthScale(), (parseFloat(getComputedStyle(mat).maxHeight) - padding()) / size.height);

function resize(wanted) {
  scale = wanted;
  Object.assign(stage.style, { width: `${size.width * scale}px`, height: `${size.height * scale}px` });
  stage.style.setProperty("--scale", scale);
  byId("scale").textContent = `${Math.round(100 * scale)}%`;
}

// Changes the scale, and keeps the part of the picture that is at `anchor` there.
function rescale(wanted, anchor = middle()) {
  const [x, y] = onPage(anchor).point;
  resize(wanted);
  const shown = stage.getBoundingClientRect();
  mat.scrollBy(shown.x + x * scale - anchor.clientX, shown.y + y * scale - anchor.clientY);
}

function middle() {
  const { x, y } = mat.getBoundingClientRect();
  return { clientX: x + mat.clientWidth / 2, clientY: y + mat.clientHeight / 2 };
}

function fit(rule) {
  fitting = rule;
  rescale(rule());
}

function zoomBy(factor, anchor) {
  fitting = null;
  rescale(clamp(scale * factor, Math.min(wholeScale(), 1), MOST), anchor);
}

byId("zoom-in").onclick = () => zoomBy(STEP);
byId("zoom-out").onclick = () => zoomBy(1 / STEP);
byId("fit").onclick = () => fit(Math.abs(scale / widthScale() - 1) < 0.01 ? wholeScale : widthScale);
addEventListener("resize", () => fitting && mat.clientWidth && resize(fitting()));

byId("workspace").addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.target.matches("input, select")) return;
  const button = { "+": "zoom-in", "=": "zoom-in", "-": "zoom-out", 0: "fit" }[event.key];
  if (button) byId(button).click();
});

// A pinch on a trackpad arrives as a turn of the wheel with Ctrl held.
mat.addEventListener("wheel", (event) => {
  if (!event.ctrlKey && !event.metaKey) return;
  event.preventDefault();
  zoomBy(clamp(Math.exp(-event.deltaY / 100), 1 / STEP, STEP), event);
}, { passive: false });

let spread = null; // This is the distance between two fingers on the screen.
for (const type of ["touchstart", "touchmove", "touchend"]) {
  mat.addEventListener(type, (event) => {
    const [a, b] = event.touches;
    const before = spread;
    spread = b && Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);
    if (!spread || !before || type !== "touchmove") return;
    if (event.cancelable) event.preventDefault();
    zoomBy(spread / before, { clientX: (a.clientX + b.clientX) / 2, clientY: (a.clientY + b.clientY) / 2 });
  }, { passive: false });
}
