// Taking in files, and asking the server about them.

import * as api from "./api.js";
import { byId, count } from "./dom.js";
import { forgetPreviews, showSampleText } from "./previews.js";
import { showResult } from "./results.js";
import { clearPicture, onRegion, showPicture } from "./stage.js";

const FONT_FILE = /\.(ttf|otf|ttc|otc|woff2?)$/i;
const { body, documentElement: root } = document;
let shown = null; // the file, page and region on display
let latest = 0; // an answer to an earlier request is dropped

function showError(message) {
  Object.assign(byId("error"), { hidden: !message, textContent: message ?? "" });
}

async function look(file, page = 1, region = null) {
  const [request, before] = [++latest, shown?.status];
  const samePage = shown?.file === file && shown.page === page;
  showError(null);
  body.dataset.state = "loading";
  byId("status").textContent = "Reading the letters…";
  try {
    const [result, image] = await Promise.all([api.identify(file, page, region), samePage || api.pageImage(file, page)]);
    if (request !== latest) return;
    if (!samePage) await showPicture(image);
    body.dataset.state = "done";
    showResult(file, result, region);
    showCaption(file, result, region);
    shown = { file, page, region, status: byId("status").textContent };
  } catch (error) {
    if (request !== latest) return;
    showError(`${file.name} could not be read: ${error.message}`);
    byId("status").textContent = before ?? "";
    body.dataset.state = shown ? "done" : "empty";
    if (!shown) clearPicture();
  }
}

function showCaption(file, { page, pages, embedded_fonts: embedded }, region) {
  byId("name").textContent = byId("picture").alt = file.name;
  byId("pager").hidden = pages === 1;
  byId("page").textContent = `Page ${page} of ${pages}`;
  byId("previous").disabled = page === 1;
  byId("next").disabled = page === pages;
  byId("whole").hidden = !region;
  byId("embedded").hidden = !embedded.length;
  byId("embedded").textContent = `The PDF itself names these fonts: ${embedded.join(", ")}`;
}

function showOwn({ faces, skipped }) {
  byId("own").hidden = !faces.length;
  const names = faces.slice(0, 4).join(", ") + (faces.length > 4 ? " and more" : "");
  byId("own-text").textContent = `Also matching ${count(faces.length, "face")} of yours: ${names}.`;
  if (skipped.length) showError(`Skipped ${skipped.join("; ")}`);
}

async function changeFonts(change) {
  showError(null);
  try {
    const own = await change;
    forgetPreviews();
    if (shown) await look(shown.file, shown.page, shown.region);
    showOwn(own);
  } catch (error) {
    showError(`No font was added: ${error.message}`);
  }
}

async function take(files) {
  const fonts = [...files].filter((file) => FONT_FILE.test(file.name));
  const image = [...files].find((file) => !fonts.includes(file));
  if (fonts.length) await changeFonts(api.addFonts(fonts));
  if (image) await look(image);
}

function onChosen(input, use) {
  input.onchange = () => {
    if (input.files.length) use([...input.files]);
    input.value = "";
  };
}

onChosen(byId("image-file"), take);
onChosen(byId("font-files"), (files) => changeFonts(api.addFonts(files)));
byId("open").onclick = byId("open-again").onclick = () => byId("image-file").click();
byId("open-fonts").onclick = () => byId("font-files").click();
byId("forget").onclick = () => changeFonts(api.forgetFonts().then(api.addedFonts));
byId("previous").onclick = () => look(shown.file, shown.page - 1);
byId("next").onclick = () => look(shown.file, shown.page + 1);
byId("whole").onclick = () => look(shown.file, shown.page);
byId("sample").addEventListener("input", showSampleText);
onRegion((region) => shown && look(shown.file, shown.page, region));

for (const button of document.querySelectorAll("[data-example]")) {
  button.onclick = async () => {
    const name = button.dataset.example;
    look(new File([await (await fetch(`/static/examples/${name}`)).blob()], name));
  };
}

// Text that is pasted or dropped into a field is the browser's to insert. Word processors copy a
// picture of the text along with it, which must not replace the image.
const isForField = (event, data) => event.target instanceof HTMLInputElement && data.types.includes("text/plain");

// These are listeners because a handler such as `onkeydown` cancels its event by returning false.
document.addEventListener("keydown", (event) => {
  if (event.key === "Escape" && shown?.region) byId("whole").click();
});
document.addEventListener("paste", (event) => {
  if (!isForField(event, event.clipboardData)) take(event.clipboardData.files);
});
document.addEventListener("dragover", (event) => {
  const hasFiles = event.dataTransfer.types.includes("Files");
  if (hasFiles || !isForField(event, event.dataTransfer)) event.preventDefault();
  body.classList.toggle("dropping", hasFiles);
});
document.addEventListener("dragleave", (event) => {
  if (!event.relatedTarget) body.classList.remove("dropping");
});
document.addEventListener("drop", (event) => {
  body.classList.remove("dropping");
  if (!event.dataTransfer.files.length && isForField(event, event.dataTransfer)) return;
  event.preventDefault();
  take(event.dataTransfer.files);
});

if (localStorage.theme) root.dataset.theme = localStorage.theme;
byId("theme").onclick = () => {
  const dark = root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  localStorage.theme = root.dataset.theme = dark ? "light" : "dark";
};

api.addedFonts().then(showOwn, (error) => showError(error.message));
