// The selected run, cut from the picture and turned upright, to compare with the previews.

import { byId } from "./dom.js";
import { outlineOf, thickness } from "./polygons.js";
import { pageSize } from "./zoom.js";

const [LINE_HEIGHT, MOST_HEIGHT] = [56, 112]; // In pixels of the screen. A bent run needs more height.
const LEAST_EM = 20; // A long run is cut off rather than shown smaller than this.
const CARD_EDGES = 36; // A preview has this much less room, and should fit at the same size.
const SHARPNESS = 2;

// Returns the size of the run's em on the screen.
export function drawCrop(canvas, line) {
  const turn = (line.angle * Math.PI) / 180;
  const [cos, sin, points] = [Math.cos(turn), Math.sin(turn), outlineOf(line)];
  const [xs, ys] = [points.map(([x, y]) => x * cos - y * sin), points.map(([x, y]) => x * sin + y * cos)];
  const band = thickness(points);
  const em = line.size_px ?? band;
  const [left, top] = [Math.min(...xs) - band / 6, Math.min(...ys) - band / 16];
  const [width, height] = [Math.max(...xs) + band / 6 - left, Math.max(...ys) + band / 16 - top];
  const room = canvas.parentElement.clientWidth - CARD_EDGES;
  const tallest = (points.length > 4 && height > 1.5 * band ? MOST_HEIGHT : LINE_HEIGHT) / height;
  const zoom = Math.min(tallest, Math.max(room / width, LEAST_EM / em));
  Object.assign(canvas, { width: SHARPNESS * Math.min(width * zoom, room), height: SHARPNESS * height * zoom });
  canvas.style.width = `${canvas.width / SHARPNESS}px`;
  const context = Object.assign(canvas.getContext("2d"), { imageSmoothingQuality: "high" });
  context.scale(SHARPNESS * zoom, SHARPNESS * zoom);
  context.translate(-left, -top);
  context.rotate(turn);
  context.drawImage(byId("picture"), 0, 0, pageSize().width, pageSize().height);
  return zoom * em;
}
