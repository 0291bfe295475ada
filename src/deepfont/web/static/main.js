// The ways in which files arrive: chosen, pasted, dropped, or as an example.

import * as api from "./api.js";
import { byId, count } from "./dom.js";
import { clearErrors, showError, withProgress } from "./notices.js";
import { addFonts } from "./own.js";
import { showDocuments, showAgain } from "./views.js";

const FONT_FILE = /\.(ttf|otf|ttc|otc|woff2?)$/i;
const LARGEST_FILE = 64_000_000; // The server refuses more bytes, so they are not read into memory.
const { body, documentElement: root } = document;
let latest = 0; // Pictures that are still being opened give way to later ones.

// A browser reads a chosen file from the disk at each use. This copy outlasts a move of the file.
async function readOnce(file) {
  if (file.size > LARGEST_FILE) throw new Error(`it is too large: the limit is ${LARGEST_FILE / 1e6} MB`);
  const data = await file.arrayBuffer().catch(() => {
    throw new Error("it is a folder, or it has been moved or changed");
  });
  return new File([data], file.name);
}

async function openDocument(chosen) {
  const file = await readOnce(chosen);
  return { file, ...(await api.countPages(file)) };
}

// Returns what `open` makes of each file, and reports those for which it fails.
async function openEach(files, open) {
  const opened = [];
  for (const file of files) {
    try {
      opened.push(await open(file));
    } catch (error) {
      showError(`${file.name} could not be read: ${error.message}`);
    }
  }
  return opened;
}

async function take(files, isFont = (file) => FONT_FILE.test(file.name)) {
  if (!files.length) return;
  clearErrors();
  const pictures = files.filter((file) => !isFont(file));
  const turn = pictures.length ? ++latest : null;
  const fonts = await openEach(files.filter(isFont), readOnce);
  const documents = await withProgress(`Opening ${count(files.length, "file")}…`, () => openEach(pictures, openDocument));
  const added = fonts.length && (await addFonts(fonts));
  if (documents.length && turn === latest) showDocuments(documents);
  else if (added) showAgain();
}

function onChosen(input, isFont) {
  input.onchange = () => {
    take([...input.files], isFont);
    input.value = "";
  };
}

onChosen(byId("image-file"));
onChosen(byId("font-files"), () => true);
byId("open").onclick = byId("open-again").onclick = () => byId("image-file").click();
byId("open-fonts").onclick = () => byId("font-files").click();

for (const button of document.querySelectorAll("[data-example]")) {
  button.onclick = async () => {
    clearErrors();
    const { example: name } = button.dataset;
    take(await openEach([{ name }], async () => new File([await api.example(name)], name)));
  };
}

// Text that is pasted or dropped into a field is the browser's to insert. Word processors copy a
// picture of the text along with it, which must not replace the image.
const isForField = (event, data) => event.target instanceof HTMLInputElement && data.types.includes("text/plain");

function refuseText() {
  clearErrors();
  showError("That was a link or some text. Save the picture or copy it, and then drop or paste it here.");
}

// These are listeners because a handler such as `onpaste` cancels its event by returning false.
document.addEventListener("paste", (event) => {
  if (isForField(event, event.clipboardData)) return;
  const files = [...event.clipboardData.files];
  if (files.length) take(files);
  else refuseText();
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
  const files = [...event.dataTransfer.files];
  if (!files.length && isForField(event, event.dataTransfer)) return;
  event.preventDefault();
  if (files.length) take(files);
  else refuseText();
});

if (!/^(localhost|127(\.\d+){3}|\[::1])$/.test(location.hostname)) {
  byId("privacy").textContent = `It goes only to ${location.hostname}, and is not kept there.`;
}

if (localStorage.theme) root.dataset.theme = localStorage.theme;
byId("theme").onclick = () => {
  const dark = root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  localStorage.theme = root.dataset.theme = dark ? "light" : "dark";
};
