// The overlay: a face that is fitted to the selected run and laid over it, with words to edit.

import * as api from "./api.js";
import { byId } from "./dom.js";
import { faceName } from "./names.js";
import { clearErrors, showError, withProgress } from "./notices.js";
import { loadFace } from "./previews.js";

const [layer, ground, words, blend] = ["layer", "ground", "words", "blend"].map(byId);
const faces = new WeakMap(); // For each Overlay button, its face.
const edited = new WeakMap(); // For a file, its edits by page and region, and then by a run's box.
let shown = null; // This is { run, face, fit } while the overlay is on. The fit comes later.
let isOn = false; // It stays on when another run is selected.

function editsOf({ file, query: { page, box } }) {
  const views = edited.get(file) ?? edited.set(file, {}).get(file);
  return (views[`${page} ${box}`] ??= {});
}

// Returns how the server is to set the runs: each that was edited, and last the one that is shown.
function choices({ run, face }, text = editsOf(run)[run.line.box]?.text) {
  const others = Object.values(editsOf(run)).filter(({ box }) => `${box}` !== `${run.line.box}`);
  const all = [...others, { box: run.line.box, face, text }];
  return all.map((choice) => ({ ...choice, face: faceName(choice.face) }));
}

// A font that a file names and does not embed is drawn in a substitute, so there is nothing to fit to.
const canFit = (run) => run && !run.font.missing_name;

export function overlayButton(button, face, run) {
  faces.set(button, face);
  button.hidden = !canFit(run);
  button.onclick = () => {
    isOn = button.ariaPressed !== "true";
    show(isOn && { run, face });
    byId("workspace").scrollIntoView({ block: "nearest" });
  };
}

export const followRun = (run) => show(isOn && canFit(run) && { run, face: editsOf(run)[run.line.box]?.face ?? run.font.matches[0] });

// Returns the size, color and spacing that fit a face to a run, or null if it cannot be fitted.
export async function fittedCss(face, run) {
  const { file, query, line } = run;
  if (!canFit(run) || !(await loadFace(face)).exact) return null;
  const fit = await api.overlay(file, query, [{ box: line.box, face: faceName(face) }]).catch(() => null);
  return fit?.css;
}

const report = (text, className = "hint") => Object.assign(byId("fitted"), { textContent: text, className });

function show(next) {
  const samePicture = next && shown?.run.file === next.run.file && editsOf(shown.run) === editsOf(next.run);
  const resized = !next !== !shown;
  shown = next || null;
  byId("overlay").hidden = !shown;
  layer.hidden ||= !samePicture;
  words.hidden = true;
  for (const button of document.querySelectorAll("button.overlay")) {
    button.ariaPressed = Boolean(shown) && faceName(faces.get(button)) === faceName(shown.face);
  }
  if (resized) dispatchEvent(new Event("resize")); // The bar takes room from the picture.
  if (shown) fit(shown);
}

// New words are kept only once the server has set them, so one bad letter loses no earlier edit.
async function fit(state, text) {
  const { run, face } = state;
  const turn = (state.turn = {});
  const isStale = () => state !== shown || turn !== state.turn;
  const edits = editsOf(run);
  report(`Fitting ${faceName(face)}…`);
  try {
    const { subsets, download, note } = await loadFace(face);
    if (!subsets.length) throw new Error(download ? "its file is not here yet. Turn on Download previews." : note);
    const fitted = await api.overlay(run.file, run.query, choices(state, text));
    if (text !== undefined || edits[run.line.box]) edits[run.line.box] = { box: run.line.box, face, text: fitted.text };
    const own = await loadFace(fitted.face);
    await document.fonts.load(`1em ${own.family}`, fitted.text || " ");
    if (isStale()) return;
    showFit((state.fit = fitted), own.family);
  } catch (error) {
    if (isStale()) return;
    layer.hidden ||= !state.fit;
    report(`${state.fit ? "Those words cannot be set" : `${faceName(face)} cannot be laid over this text`}: ${error.message}`, "failure");
  } finally {
    byId("revert").hidden = !(shown && editsOf(shown.run)[shown.run.line.box]);
  }
}

function showFit({ image, ground: erased, face, text, origin: [x, y], angle, css, overlap, note }, family) {
  Object.assign(layer, { src: image, hidden: false });
  ground.src = erased;
  Object.assign(words, { value: text, hidden: false });
  words.style.cssText = css;
  // The field turns about the start of its baseline, whose height comes from the font.
  const context = Object.assign(document.createElement("canvas").getContext("2d"), { font: `100px ${family}` });
  const { fontBoundingBoxAscent: ascent, fontBoundingBoxDescent: descent } = context.measureText(text);
  const transform = `rotate(${-angle}deg) translateY(calc(-50% - ${(ascent - descent) / 200}em))`;
  Object.assign(words.style, { fontFamily: family, left: `${x}px`, top: `${y}px`, transform, transformOrigin: "0 0" });
  growField();
  const spacing = css.match(/letter-spacing: (.*)em/)?.[1];
  const facts = [faceName(face), note, `${parseFloat(words.style.fontSize)} px`, spacing && `spacing ${spacing} em`];
  report([...facts, `${Math.round(100 * overlap)}% overlap`].filter(Boolean).join(" · "));
}

function growField() {
  words.style.width = 0;
  words.style.width = `calc(${words.scrollWidth}px + 0.2em)`;
}

async function save(format) {
  clearErrors();
  try {
    await setting;
    const { run, fit: fitted } = shown;
    const query = { ...run.query, format, download: format === "svg" && byId("consent").checked };
    const runs = choices(shown).slice(0, fitted ? undefined : -1);
    const answer = await withProgress(`Making the ${format.toUpperCase()}…`, () => api.retype(run.file, query, runs));
    const href = URL.createObjectURL(await answer.blob());
    Object.assign(document.createElement("a"), { href, download: `${run.file.name.replace(/\.\w+$/, "")}-retyped.${format}` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
    const [live, all] = answer.headers.get("deepfont-live").split("/");
    const rest = live === all ? "" : " The rest stay as pixels, since no font that is here fits them.";
    if (format === "svg") report(`In the SVG, ${live} of ${all} runs are live text.${rest}`);
  } catch (error) {
    showError(`Nothing was saved: ${error.message}`);
  }
}

let setting = null; // This settles when the latest words have been set.
function setBlend(percent) {
  blend.value = percent;
  layer.style.opacity = percent / 100;
}

blend.oninput = () => setBlend(blend.value);
words.oninput = growField;
words.onfocus = () => setBlend(100);
words.onblur = () => {
  if (shown?.fit && !words.hidden && words.value !== shown.fit.text) setting = fit(shown, words.value);
};
words.onkeydown = (event) => {
  if (event.key === "Escape") words.value = shown.fit.text;
  if (["Enter", "Escape"].includes(event.key) && !event.isComposing) {
    event.preventDefault();
    byId("edit").focus();
  }
};
byId("edit").onclick = () => {
  words.focus();
  words.select();
};
byId("revert").onclick = () => {
  delete editsOf(shown.run)[shown.run.line.box];
  byId("edit").focus();
  fit(shown);
};
byId("save-svg").onclick = () => save("svg");
byId("save-png").onclick = () => save("png");
byId("close-overlay").onclick = () => {
  show((isOn = false));
  byId("mat").focus();
};
document.addEventListener("download", () => shown && !shown.fit && fit(shown));
