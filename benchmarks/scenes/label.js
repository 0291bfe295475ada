// Shows a scene, and returns a label for each marked word, from the style that it was drawn in.
// It returns null if a font did not load, since the words would then be in some other font.
async (html) => {
  document.body.innerHTML = html;
  const picture = document.body.firstElementChild;
  picture.getBoundingClientRect(); // Layout starts the loading of fonts.
  await document.fonts.ready;
  if ([...document.fonts].some((face) => face.status === "error")) return null;

  for (const block of document.querySelectorAll(".fit")) {
    let size = parseInt(getComputedStyle(block).fontSize);
    while (block.offsetWidth > picture.clientWidth - 64) block.style.fontSize = `${--size}px`;
  }

  const pen = new OffscreenCanvas(1, 1).getContext("2d");
  const inkBox = (span, style, size) => {
    let { left, top, right, bottom, height } = span.getBoundingClientRect();
    pen.font = `${style.fontStyle} ${style.fontWeight} ${size}px ${style.fontFamily}`;
    const ink = pen.measureText(span.innerText);
    const baseline = top + ink.fontBoundingBoxAscent;
    // A word that is turned or vertical keeps the box of its element.
    if (Math.abs(ink.fontBoundingBoxAscent + ink.fontBoundingBoxDescent - height) < 2) {
      top = baseline - ink.actualBoundingBoxAscent;
      bottom = baseline + ink.actualBoundingBoxDescent;
    }
    return [left, top, right, bottom].map(Math.round);
  };
  const hex = (color) => {
    pen.fillStyle = color;
    return pen.fillStyle.startsWith("#") ? pen.fillStyle : null; // A gradient has no one color.
  };

  const words = [...document.querySelectorAll("[data-kind]")].map((span) => {
    const style = getComputedStyle(span);
    const size = parseFloat(style.fontSize) * span.currentCSSZoom;
    return {
      box: inkBox(span, style, size),
      text: span.innerText,
      kind: span.dataset.kind,
      family: style.fontFamily.replaceAll('"', "").split("/")[0],
      weight: Number(style.fontWeight),
      italic: style.fontStyle === "italic",
      size_px: size,
      color: hex(style.color),
      underline: style.textDecorationLine === "underline",
      strikethrough: style.textDecorationLine === "line-through",
      small_caps: style.fontVariantCaps === "small-caps",
      vertical: style.writingMode === "vertical-rl",
    };
  });
  const { width, height } = picture.getBoundingClientRect();
  return { words, width: Math.floor(width), height: Math.floor(height) };
};
