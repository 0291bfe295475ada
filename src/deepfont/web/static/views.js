// Which document, page and region is on display, and the browser's history of them.
// A view is { documents, number, page, region }, and a document is { file, pages }.

import * as api from "./api.js";
import { byId, clamp, element } from "./dom.js";
import { onRegion, showRegion } from "./dragging.js";
import { clearErrors, showError } from "./notices.js";
import { clearResult, showResult } from "./results.js";
import { showPicture } from "./zoom.js";

const PAUSE_MS = 200; // The pages that quick clicks pass over are never read.
const views = new Map(); // History entries hold only a key. After a reload they lead to the start.
let view = null;
let pictured = null; // This is the file and page whose picture is on the stage.
let reading = new AbortController();

function go(next, { replace = false, pause = 0 } = {}) {
  const key = replace ? history.state : `${performance.timeOrigin} ${views.size}`;
  views.set(key, next);
  history[replace ? "replaceState" : "pushState"](key, "");
  show(next, pause);
}

export function showDocuments(documents) {
  go({ documents, number: 0, page: 1, region: null });
  scrollTo(0, 0);
  byId("mat").focus({ preventScroll: true });
}

export const showAgain = () => show(view);

async function show(next, pause = 0) {
  reading.abort();
  const { signal } = (reading = new AbortController());
  view = next;
  document.body.dataset.state = view ? "loading" : "empty";
  document.dispatchEvent(new Event("view"));
  document.title = "deepfont";
  if (!view) return;
  const { documents, number, page, region } = view;
  const { file, pages } = documents[number];
  const isPictured = pictured?.file === file && pictured.page === page;
  showCaption();
  showRegion(region);
  byId("retry").hidden = true;
  byId("status").textContent = "Reading the letters…";
  if (!isPictured) {
    pictured = null;
    showPicture(null);
    clearResult();
  }
  try {
    if (pause) await new Promise((resume) => setTimeout(resume, pause));
    const query = { page, box: region, open_only: byId("open-only").checked };
    const [result] = await Promise.all([api.identify(file, query, signal), isPictured || fetchPicture(file, page, signal)]);
    if (signal.aborted) return;
    document.body.dataset.state = "done";
    showResult(file, result, query);
    showRegion(region);
  } catch (error) {
    if (signal.aborted) return;
    const what = pages > 1 ? `Page ${page} of ${file.name}` : file.name;
    showError((byId("mat").dataset.failure = `${what} could not be read: ${error.message}`));
    document.body.dataset.state = "failed";
    clearResult();
    byId("status").textContent = "Not read";
    byId("retry").hidden = false;
  }
}

async function fetchPicture(file, page, signal) {
  const blob = await api.pageImage(file, page, signal);
  signal.throwIfAborted();
  await showPicture(blob);
  if (!signal.aborted) pictured = { file, page };
}

function showCaption() {
  const { documents, number, page, region } = view;
  const { file, pages } = documents[number];
  document.title = `${file.name} · deepfont`;
  byId("name").textContent = byId("name").title = byId("picture").alt = file.name;
  byId("name").hidden = documents.length > 1;
  byId("documents").hidden = documents.length === 1;
  const label = (each, place) => `${place + 1} of ${documents.length}: ${each.file.name}`;
  byId("documents").replaceChildren(...documents.map((each, place) => element("option", {}, label(each, place))));
  byId("documents").selectedIndex = number;
  byId("pager").hidden = pages === 1;
  Object.assign(byId("page"), { max: pages, value: page });
  if (document.activeElement === byId("page")) byId("page").select();
  byId("pages").textContent = `of ${pages}`;
  // A button that is truly disabled would lose the keyboard's focus.
  byId("previous").ariaDisabled = page === 1;
  byId("next").ariaDisabled = page === pages;
  byId("whole").hidden = !region;
}

function change(changes, options) {
  clearErrors();
  go({ ...view, region: null, ...changes }, options);
}

function turnTo(wanted) {
  const page = clamp(Math.round(wanted) || view.page, 1, view.documents[view.number].pages);
  if (page === view.page) showCaption();
  else change({ page }, { replace: true, pause: PAUSE_MS });
}

byId("previous").onclick = () => turnTo(view.page - 1);
byId("next").onclick = () => turnTo(view.page + 1);
byId("page").onchange = () => turnTo(byId("page").valueAsNumber);
// The number stays selected, so that the next one that is typed replaces it.
byId("page").onfocus = byId("page").onclick = () => byId("page").select();
byId("page").onkeydown = (event) => {
  if (event.key === "Enter") byId("page").select();
};
byId("documents").onchange = () => change({ number: byId("documents").selectedIndex, page: 1 }, { replace: true });
byId("whole").onclick = () => change({});
byId("retry").onclick = byId("open-only").onchange = () => {
  clearErrors();
  showAgain();
};
onRegion((region) => change({ region }));

document.addEventListener("keydown", (event) => {
  if (event.key !== "Escape") return;
  if (view?.region && !event.target.matches("input:not([type=checkbox]), select")) change({});
  else clearErrors();
});
addEventListener("popstate", (event) => {
  clearErrors();
  show(views.get(event.state) ?? null);
});
