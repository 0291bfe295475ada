// The text that previews are set in: the selected run's, until the user types their own.

import { byId } from "./dom.js";

// These stand in for a run whose letters were not read.
const STAND_INS = { cyrillic: "Широкая электрификация", greek: "Ξεσκεπάζω την ψυχή", cjk: "永和山水 あのアイ 한글 서체" };
const field = byId("sample");
let typed = false;
let standsIn = false;

field.addEventListener("input", () => ([typed, standsIn] = [field.value !== "", false]));

export function suggestSample({ text, script }) {
  if (typed) return;
  field.value = text || (STAND_INS[script] ?? "Handgloves");
  standsIn = !text;
}

// Few fonts have Chinese, Japanese and Korean alike, so a stand-in keeps only what a font has.
export function sampleText(has) {
  const text = field.value.normalize();
  return (standsIn && [...text].filter(has).join("").trim()) || text;
}
