// Calls to the server. A refusal becomes an Error whose message is the cause.

async function call(path, query = {}, options = {}) {
  const given = Object.entries(query).filter(([, value]) => value != null);
  const response = await fetch(`/v1/${path}?${new URLSearchParams(given)}`, options).catch(() => {
    throw new Error("deepfont is not answering. Is it still running?");
  });
  if (!response.ok) {
    const answer = await response.json().catch(() => ({}));
    throw new Error(answer.error ?? `the server answered ${response.status}`);
  }
  return response;
}

function upload(path, query, fields) {
  const body = new FormData();
  for (const [name, values] of Object.entries(fields)) {
    for (const value of [values].flat()) body.append(name, value);
  }
  return call(path, query, { method: "POST", body });
}

const json = (response) => response.json();

export const identify = (image, page, box) => upload("identify", { page, box }, { image }).then(json);
export const pageImage = (image, page) => upload("page", { page }, { image }).then((r) => r.blob());
export const explain = (image, page, box, face) => upload("explain", { page, box }, { image, face }).then(json);
export const similar = (font) => call("similar", { font }).then(json);
export const addedFonts = () => call("fonts").then(json);
export const addFonts = (font) => upload("fonts", {}, { font }).then(json);
export const forgetFonts = () => call("fonts", {}, { method: "DELETE" });
export const fontFile = (face) => call("preview", { face }).then((r) => r.arrayBuffer());
export const download = (family) =>
  call("downloads", {}, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify({ family }),
  });
