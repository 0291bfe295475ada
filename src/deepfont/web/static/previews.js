// Setting the sample text in a face, if its file is on this computer or once it is downloaded.

import * as api from "./api.js";
import { byId, element, faceName } from "./dom.js";

const loaded = new Map(); // face name -> promise of a CSS family, or of null
let serial = 0;

export const forgetPreviews = () => loaded.clear();

export function loadFace(face) {
  const name = faceName(face);
  if (!loaded.has(name)) loaded.set(name, fetchFace(name).catch(() => null));
  return loaded.get(name);
}

async function fetchFace(name) {
  const data = await api.fontFile(name);
  if (!data.byteLength) return null;
  const font = await new FontFace(`preview-${serial++}`, data).load();
  document.fonts.add(font);
  return font.family;
}

export function showSampleText() {
  for (const sample of document.querySelectorAll(".sample")) sample.textContent = byId("sample").value;
}

export async function showPreview(place, face) {
  const family = await loadFace(face);
  if (family) {
    const sample = element("div", { className: "sample" }, byId("sample").value);
    sample.style.fontFamily = family;
    place.replaceChildren(sample);
    return;
  }
  const button = element("button", { onclick: fetchIt }, `Download ${face.family} from Fontsource to preview it`);
  place.replaceChildren(button);

  async function fetchIt() {
    Object.assign(button, { disabled: true, textContent: `Downloading ${face.family}…` });
    try {
      await api.download(face.family);
      loaded.clear();
      await showPreview(place, face);
    } catch (error) {
      Object.assign(button, { disabled: false, textContent: `No preview: ${error.message}` });
    }
  }
}
