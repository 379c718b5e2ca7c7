// Pressing on a button saves the row that was being mended. The reply must not move that button before the click.

const heldReplies = [];
let isPressed = false;

function release() {
  isPressed = false;
  for (const html of heldReplies.splice(0)) htmx.swap("#reading", html, { swapStyle: "none" });
}

document.addEventListener("pointerdown", ({ target }) => {
  isPressed = !target.closest("select"); // Its menu swallows the release.
});

for (const type of ["pointerup", "pointercancel"]) {
  document.addEventListener(type, () => setTimeout(release)); // The click comes after the release.
}

document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  const mustWait = isPressed || heldReplies.length > 0;
  if (mustWait && detail.shouldSwap && detail.requestConfig.elt.matches(".rows form")) {
    heldReplies.push(detail.serverResponse);
    detail.shouldSwap = false;
  }
});
