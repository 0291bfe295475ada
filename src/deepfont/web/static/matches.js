// A card for each match, with its preview, its facts, and the drawer under it.
// A run is { file, query, font, line }: the text that is selected, and how it was read.

import * as api from "./api.js";
import { byId, element, failure, hint } from "./dom.js";
import { faceName } from "./names.js";
import { fittedCss, overlayButton } from "./overlay.js";
import { loadFace, showPreview } from "./previews.js";
import { explainer } from "./why.js";

const SEARCH = "https://duckduckgo.com/?q=";
const NOT_OPEN = new Map([["proprietary", "Commercial"], ["freeware", "Freeware (check its terms)"]]);

export function showMatches(run) {
  if (!run) return byId("matches").replaceChildren();
  const { verdict, matches, alternatives, missing_name: byName } = run.font;
  const notFound = verdict === "closest" && !byName;
  // The lookalikes that can be downloaded come right after the nearest one.
  const listed = notFound ? [matches[0], ...alternatives, ...matches.slice(1)] : matches;
  const faces = listed.filter((face, place) => listed.findIndex((other) => faceName(other) === faceName(face)) === place);
  const explain = explainer(run, faces);
  const cards = faces.map((face, place) =>
    card(face, run, {
      score: byName ? "" : notFound ? "Lookalike" : percent(face.probability),
      why: !byName && (() => explain(face)),
      similar: () => similar(byName ? face.family : faceName(face), run),
      alternatives: NOT_OPEN.has(face.license) && (() => freeAlternatives(face, run)),
      first: !place && !notFound && "alternatives",
    }),
  );
  byId("matches").className = verdict;
  byId("matches").replaceChildren(...cards);
}

// An open "Why?" gains the face's own letters once they have been downloaded.
document.addEventListener("download", () => {
  for (const button of document.querySelectorAll(".why[aria-expanded=true]")) button.dispatchEvent(new Event("refill"));
});

// `drawers` has a function for the content of each drawer that the card has, and names the `first` to open.
// Without it, the card is a row in another card's drawer.
function card(face, run, drawers) {
  const made = byId("match").content.firstElementChild.cloneNode(true);
  const part = (name) => made.querySelector(`.${name}`);
  made.classList.add(drawers ? "match" : "row");
  part("family").textContent = face.family;
  part("style").textContent = face.style ?? "";
  part("probability").textContent = drawers?.score ?? "";
  showPreview(part("preview"), face);
  overlayButton(part("overlay"), face, run);

  function describe(known) {
    part("facts").textContent = facts(known);
    const isOpen = !NOT_OPEN.has(known.license);
    part("install").hidden = !(known.install && isOpen); // If it is not open, its alternatives can be installed.
    part("preview").classList.toggle("stand-in", !known.exact);
    const href = isOpen ? known.url : SEARCH + encodeURIComponent(`"${face.family}" font`);
    if (!/^https?:\/\//i.test(href ?? "")) return;
    Object.assign(part("home"), { href, hidden: false, textContent: isOpen ? "Website ↗" : "Search for it ↗" });
  }
  if ("license" in face) describe(face);
  loadFace(face).then((known) => describe({ ...known, ...face }), () => {}); // The preview reports a failure.

  const drawer = part("drawer");
  const toggles = ["why", "alternatives", "similar"];
  let opened = null;
  function press(name) {
    opened = name;
    for (const other of toggles) part(other).ariaExpanded = other === opened;
  }
  async function open(name, fill) {
    press(name);
    drawer.hidden = !name;
    drawer.replaceChildren(hint("One moment…"));
    try {
      const content = name && (await fill());
      if (name && opened === name) drawer.replaceChildren(...content);
    } catch (error) {
      if (opened !== name) return;
      drawer.replaceChildren(failure(`That did not work: ${error.message}`));
      press(null); // The next click tries again.
    }
  }
  for (const name of toggles) {
    part(name).hidden = !drawers?.[name];
    part(name).onclick = () => open(opened === name ? null : name, drawers[name]);
    part(name).addEventListener("refill", () => open(name, drawers[name]));
  }
  if (drawers?.[drawers.first]) open(drawers.first, drawers[drawers.first]);
  part("copy").onclick = () => open("copy", async () => copy(await css(face, run), ""));
  part("install").onclick = () => open("install", async () => {
    const { install } = await loadFace(face);
    return copy(`deepfont get "${install}" --install`, ` Run it in a terminal to install ${install}.`);
  });
  return made;
}

function percent(probability) {
  if (probability > 0.99) return "over 99%";
  return probability < 0.01 ? "under 1%" : `${Math.round(100 * probability)}%`;
}

function facts({ license, stands_in_for: originals = [], same_design: twins = [] }) {
  return [
    NOT_OPEN.get(license) ?? license ?? "License unknown",
    originals.length && `Stands in for ${originals.join(", ")}`,
    twins.length && `Same letters as ${twins.slice(0, 3).join(", ")}${twins.length > 3 ? " and others" : ""}`,
  ].filter(Boolean).join(" · ");
}

// The size and the spacing come from fitting the face to the run, if its file is here.
async function css(face, run) {
  const { font, line } = run;
  const [own, fitted] = await Promise.all([loadFace(face), fittedCss(face, run)]);
  const lines = [line.underline && "underline", line.strikethrough && "line-through"];
  const rules = {
    "font-size": line.size_px && `${Math.round(line.size_px)}px`,
    color: line.color,
    ...Object.fromEntries(fitted?.split("\n").map((rule) => rule.slice(0, -1).split(": ")) ?? []),
    // A document's pixels depend on how it was drawn, but its points are its own.
    ...((font.embedded_name || font.missing_name) && line.size_pt && { "font-size": `${+line.size_pt.toFixed(1)}pt` }),
    "font-variant-caps": line.small_caps && "small-caps",
    "text-decoration": lines.filter(Boolean).join(" "),
    "writing-mode": line.vertical && "vertical-rl",
  };
  const given = Object.entries(rules).filter(([, value]) => value);
  return [own.css, ...given.map(([name, value]) => `${name}: ${value};`)].join("\n");
}

async function copy(text, advice) {
  // A page that comes by plain HTTP from another computer has only the old way to copy.
  const oldWay = () => {
    const fill = (event) => {
      event.clipboardData.setData("text/plain", text);
      event.preventDefault();
    };
    document.addEventListener("copy", fill);
    const done = document.execCommand("copy");
    document.removeEventListener("copy", fill);
    return done;
  };
  const done = await (navigator.clipboard?.writeText(text).then(() => true, oldWay) ?? oldWay());
  return [element("pre", {}, text), hint(done ? "Copied." : "Select this text to copy it.", advice)];
}

const rows = (faces, run) => [element("ul", {}, ...faces.map((face) => card(face, run)))];

async function similar(font, run) {
  return rows(await api.similar({ font, open_only: byId("open-only").checked }), run);
}

// The font's own alternatives were chosen for its very letters, so they go with its best match.
async function freeAlternatives(face, run) {
  const { matches, alternatives } = run.font;
  const faces = face === matches[0] && alternatives.length ? alternatives : (await loadFace(face)).alternatives;
  return faces.length ? rows(faces, run) : [hint("None is known. Similar lists the nearest designs.")];
}
