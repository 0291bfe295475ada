// Small helpers for the page. Text is only ever set as text, never as HTML.

export const byId = (id) => document.getElementById(id);

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export const faceName = (face) => [face.family, face.style].filter(Boolean).join(" ");

export const isLatin = (font) => [null, "latin"].includes(font.lines[0].script);

// What a font's button and its lines' tooltips call it.
export function fontLabel(font) {
  if (!isLatin(font)) return "Another script";
  return `${font.verdict === "closest" ? "Like " : ""}${faceName(font.matches[0])}`;
}

export const count = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;

// The plot's colors, which show on most pictures.
const MARKS = ["#d6246e", "#1f6fd6", "#0b8a5b", "#c25e00", "#7b3fd1", "#00808f", "#8a6d00", "#555a66"];

export function mark(target, number) {
  target.style.setProperty("--mark", MARKS[number % MARKS.length]);
  return target;
}
