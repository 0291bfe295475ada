// Errors and progress. They float over the page, so they are in view however far it is scrolled.

import { byId, element } from "./dom.js";

export function showError(message) {
  byId("errors").append(element("p", {}, message));
  byId("error").hidden = false;
}

export function clearErrors() {
  byId("errors").replaceChildren();
  byId("error").hidden = true;
}

// Shows a progress bar until `work` settles. `work` gets a function that takes steps done and in all.
export async function withProgress(text, work) {
  const bar = element("progress", { ariaLabel: text });
  const notice = element("p", { className: "notice" }, text, bar);
  byId("tasks").append(notice);
  try {
    return await work((value, max) => Object.assign(bar, { max, value }));
  } finally {
    notice.remove();
  }
}

byId("dismiss").onclick = clearErrors;
