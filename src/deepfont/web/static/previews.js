// Setting the sample text in a face, or saying why that cannot be done and what would help.

import * as api from "./api.js";
import { byId, element, failure, hint } from "./dom.js";
import { faceName } from "./names.js";

// These stand in for a run whose letters were not read.
const STAND_INS = { cyrillic: "Широкая электрификация", greek: "Ξεσκεπάζω την ψυχή", cjk: "永和山水 あのアイ 한글 서체" };
const AT_ONCE = 3; // More downloads would use up the browser's six connections to the server.
const [field, consent] = ["sample", "consent"].map(byId);
const loaded = new Map(); // For a face's name, a promise of its facts and its family on this page.
const downloads = new Map(); // For a family's name, { error }, or {} while it is being fetched.
const faces = new WeakMap(); // For each place that shows a preview, its face.
let serial = 0;
let [typed, standsIn] = [false, false];

// The sample is the selected run's text, until the user types their own.
export function suggestSample({ text, script }) {
  if (typed) return;
  field.value = text || (STAND_INS[script] ?? "Handgloves");
  standsIn = !text;
}

// Few fonts have Chinese, Japanese and Korean alike, so a stand-in keeps only what a font has.
function sampleText(has) {
  const text = field.value.normalize();
  return (standsIn && [...text].filter(has).join("").trim()) || text;
}

// Returns the server's facts on a face, with its CSS `family` here and a test of which letters it `has`.
export function loadFace(face) {
  const name = faceName(face);
  if (!loaded.has(name)) {
    loaded.set(name, api.faceFacts(name).then((facts) => declare(name, facts)));
    loaded.get(name).catch(() => loaded.delete(name));
  }
  return loaded.get(name);
}

// The browser fetches a subset only when some text needs it. Of two with a letter, it takes the later.
function declare(name, facts) {
  const family = `preview-${serial++}`;
  for (const { name: subset, ranges } of facts.subsets.toReversed()) {
    const unicodeRange = ranges.map(([first, last]) => `U+${first.toString(16)}-${last.toString(16)}`).join();
    document.fonts.add(new FontFace(family, `url("${api.previewAddress(name, subset)}")`, { unicodeRange }));
  }
  const ranges = facts.subsets.flatMap((subset) => subset.ranges);
  const has = (letter) => {
    const code = letter.codePointAt(0);
    return /[\s\p{DI}]/u.test(letter) || ranges.some(([first, last]) => first <= code && code <= last);
  };
  return { ...facts, family, has };
}

export function showPreview(place, face) {
  faces.set(place, face);
  draw(place);
}

const drawAll = () => document.querySelectorAll(".preview").forEach(draw);
field.addEventListener("input", () => {
  [typed, standsIn] = [field.value !== "", false];
  drawAll();
});

// The server is asked anew after fonts were added, removed or downloaded.
export const forgetPreviews = () => loaded.clear();

async function draw(place) {
  const turn = (place.dataset.turn = `${serial++}`);
  const content = await loadFace(faces.get(place)).then(preview).catch((error) => [hint(`No preview: ${error.message}`)]);
  if (place.dataset.turn !== turn) return;
  const hadFocus = place.contains(document.activeElement);
  place.replaceChildren(...content.filter(Boolean));
  place.tabIndex = -1;
  if (hadFocus) (place.querySelector("button") ?? place).focus({ preventScroll: true });
}

async function preview({ family, has, subsets, note, download: offered }) {
  if (!subsets.length) return [note && hint(note), ...download(offered)];
  const text = sampleText(has);
  await document.fonts.load(`1em ${family}`, text).catch(() => {
    throw new Error("the browser could not load the font's file.");
  });
  // The browser draws a letter that the font lacks in some other font, which must not pass for it.
  const lacking = [...new Set(text)].filter((letter) => !has(letter));
  const letters = [...text].map((letter) => (has(letter) ? letter : element("span", { className: "lacking" }, letter)));
  const sample = element("div", { className: "sample", dir: "auto" }, ...letters);
  sample.style.fontFamily = family;
  sample.normalize();
  if (!lacking.length) return [sample, note && hint(note)];
  const listed = lacking.slice(0, 12).join(" ") + (lacking.length > 12 ? " …" : "");
  const cause = `The faint letters are not in this font's files: ${listed}`;
  return [sample, note && hint(note), hint(cause), ...download(offered)];
}

// Offers the download, or starts it if the user has consented. Only what is on display is fetched.
function download(family) {
  if (!family) return [];
  const state = downloads.get(family);
  if (state?.error) {
    const again = element("button", { className: "link", onclick: () => fetchFamily(family) }, "Try again");
    return [failure(`${family} could not be downloaded: ${state.error} `, again)];
  }
  if (!state && !consent.checked) {
    const text = "Download all previews from Fontsource, now and from now on";
    return [element("button", { className: "ask", onclick: () => consent.click() }, text)];
  }
  if (!state && [...downloads.values()].filter(({ error }) => !error).length < AT_ONCE) fetchFamily(family);
  return [hint(`Downloading ${family}…`, element("progress"))];
}

async function fetchFamily(family) {
  downloads.set(family, {});
  drawAll();
  // If the server offers the family again though it has arrived, another download would not help.
  const error = await api.download(family).then(() => "its files cannot be read.", ({ message }) => `${message}.`);
  downloads.set(family, { error });
  forgetPreviews();
  drawAll();
  document.dispatchEvent(new CustomEvent("download", { detail: family }));
}

function recallConsent() {
  consent.checked = localStorage.downloads === "yes";
  drawAll();
}

consent.onchange = () => {
  localStorage.downloads = consent.checked ? "yes" : "no";
  drawAll();
};
addEventListener("storage", recallConsent); // Another tab has given or withdrawn it.
recallConsent();
