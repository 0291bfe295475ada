// Small helpers for the page. Text is only ever set as text, never as HTML.

export const byId = (id) => document.getElementById(id);

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export const hint = (...text) => element("p", { className: "hint" }, ...text);

export const failure = (...text) => element("p", { className: "failure" }, ...text);

// Shows the text in an element, or hides the element if there is none.
export function say(id, text) {
  Object.assign(byId(id), { hidden: !text, textContent: text || "" });
}

export const count = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;

export const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

// The plot's colors, which show on most pictures.
const MARKS = ["#d6246e", "#1f6fd6", "#0b8a5b", "#c25e00", "#7b3fd1", "#00808f", "#8a6d00", "#555a66"];

export function mark(target, number) {
  target.style.setProperty("--mark", MARKS[number % MARKS.length]);
  return target;
}
