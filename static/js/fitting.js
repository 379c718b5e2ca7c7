// Shrinks the text of printed cards until it fits them.

const MOST_PASSES = 20;
const STEP = 0.93;

const overflows = (box) => box.scrollHeight > box.clientHeight + 1;

function shrink(box) {
  const size = parseFloat(box.style.fontSize) || 1;
  box.style.fontSize = `${size * STEP}em`;
}

// All are measured, then all are changed, so that each pass costs one layout.
function fit() {
  let boxes = [...document.querySelectorAll("[data-fits]")];
  for (let pass = 0; pass < MOST_PASSES && boxes.length; pass++) {
    boxes = boxes.filter(overflows);
    boxes.forEach(shrink);
  }
}

addEventListener("load", () => document.fonts.ready.then(fit));
addEventListener("beforeprint", fit);
