// The user's own fonts, which the server matches until they are removed.

import * as api from "./api.js";
import { byId, count } from "./dom.js";
import { clearErrors, showError, withProgress } from "./notices.js";
import { forgetPreviews } from "./previews.js";
import { showAgain } from "./views.js";

const POLL_MS = 400;

function showOwn({ faces }) {
  byId("own").hidden = !faces.length;
  const names = faces.slice(0, 4).join(", ") + (faces.length > 4 ? " and more" : "");
  byId("own-text").textContent = `Also matching ${count(faces.length, "face")} of yours: ${names}.`;
}

async function send(files, advance) {
  const poll = async () => {
    const { progress } = await api.addedFonts().catch(() => ({})); // The upload reports a failure.
    if (progress) advance(...progress);
  };
  const timer = setInterval(poll, POLL_MS);
  return api.addFonts(files).finally(() => clearInterval(timer));
}

// Returns whether any font was added.
export async function addFonts(files) {
  try {
    const own = await withProgress(`Adding ${count(files.length, "font file")}…`, (advance) => send(files, advance));
    for (const cause of own.skipped) showError(`Skipped ${cause}`);
    showOwn(own);
    forgetPreviews();
    return true;
  } catch (error) {
    showError(`No font was added: ${error.message}`);
    return false;
  }
}

byId("forget").onclick = async () => {
  clearErrors();
  try {
    await api.forgetFonts();
    showOwn({ faces: [] });
    forgetPreviews();
    showAgain();
  } catch (error) {
    showError(`The fonts were not removed: ${error.message}`);
  }
};

api.addedFonts().then(showOwn, (error) => showError(error.message));
