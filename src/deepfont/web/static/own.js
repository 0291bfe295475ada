// The user's own fonts, which the server matches until they are removed.

import * as api from "./api.js";
import { byId, count, element } from "./dom.js";
import { clearErrors, showError, withProgress } from "./notices.js";
import { forgetPreviews } from "./previews.js";
import { showAgain } from "./views.js";

const POLL_MS = 400;
let listed = "";

// Returns whether the faces differ from those that were listed.
function showOwn({ faces }) {
  if (String(faces) === listed) return false;
  listed = String(faces);
  byId("own").hidden = !faces.length;
  const names = faces.slice(0, 4).join(", ") + (faces.length > 4 ? " and more" : "");
  byId("own-text").textContent = `Also matching ${count(faces.length, "face")} of yours: ${names}.`;
  const button = (face) => element("button", { className: "link", ariaLabel: `Remove ${face}`, onclick: () => remove(face) }, "Remove");
  byId("own-faces").replaceChildren(...faces.map((face) => element("li", {}, face, " ", button(face))));
  forgetPreviews();
  return true;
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

// Without a face, this removes them all.
async function remove(face) {
  clearErrors();
  await api.removeFonts(face).catch((error) => showError(`Nothing was removed: ${error.message}`));
  await refresh();
  byId("own-text").focus();
  showAgain();
}

// The server may have been started again, or a colleague may have changed its fonts.
const refresh = () => api.addedFonts().then(showOwn, () => false);

byId("forget").onclick = () => remove();
document.addEventListener("view", refresh);
addEventListener("focus", async () => (await refresh()) && showAgain());
refresh();
