// What the page calls a face and a font.

export const faceName = (face) => [face.family, face.style].filter(Boolean).join(" ");

// This is `Font.is_named` of results.py. In a script that no face has, the matches mean nothing.
export const isNamed = (font) => ["latin", null].includes(font.lines[0].script) || font.matches[0].probability > 0;

// A PDF's or an SVG's own name for a font is a fact, so it comes before what the shapes suggest.
export function fontLabel(font) {
  if (font.embedded_name) return font.embedded_name;
  if (font.missing_name) return `${font.missing_name} (not embedded)`;
  if (!isNamed(font)) return "Another script";
  return font.verdict === "closest" ? `Not found (like ${font.matches[0].family})` : faceName(font.matches[0]);
}
