// Calls to the server. A refusal becomes an Error whose message is the cause.

function address(path, query = {}) {
  const given = Object.entries(query).filter(([, value]) => value != null);
  return `v1/${path}?${new URLSearchParams(given)}`;
}

async function call(url, options = {}) {
  const response = await fetch(url, options).catch(() => {
    throw new Error("deepfont is not answering. Is it still running?");
  });
  if (!response.ok) {
    const answer = await response.json().catch(() => ({}));
    throw new Error(answer.error ?? `the server answered ${response.status}`);
  }
  return response;
}

function upload(url, fields, signal) {
  const body = new FormData();
  for (const [name, values] of Object.entries(fields)) {
    for (const value of [values].flat()) body.append(name, value);
  }
  return call(url, { method: "POST", body, signal });
}

const json = (response) => response.json();
const blob = (response) => response.blob();

export const example = (name) => call(`static/examples/${name}`).then(blob);
export const countPages = (image) => upload(address("pages"), { image }).then(json);
export const pageImage = (image, page, signal) => upload(address("page", { page }), { image }, signal).then(blob);
export const identify = (image, query, signal) => upload(address("identify", query), { image }, signal).then(json);
export const explain = (image, query, face) => upload(address("explain", query), { image, face }).then(json);
export const overlay = (image, query, runs) => upload(address("overlay", query), { image, runs: JSON.stringify(runs) }).then(json);
export const retype = (image, query, runs) => upload(address("retype", query), { image, runs: JSON.stringify(runs) });
export const similar = (query) => call(address("similar", query)).then(json);
export const addedFonts = () => call(address("fonts")).then(json);
export const addFonts = (font) => upload(address("fonts"), { font }).then(json);
export const removeFonts = (face) => call(address("fonts", { face }), { method: "DELETE" });
export const faceFacts = (face) => call(address("face", { face })).then(json);
export const previewAddress = (face, subset) => address("preview", { face, subset });
export const download = (family) =>
  call(address("downloads"), {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify({ family }),
  });
