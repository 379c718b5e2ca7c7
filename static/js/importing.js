// Pressing on a button saves the row that was being mended. The reply must not move that button before the click.
"use strict";

(() => {
  let pressed = false;
  const held = [];

  function release() {
    pressed = false;
    held.splice(0).forEach((html) => htmx.swap("#reading", html, { swapStyle: "none" }));
  }

  document.addEventListener("pointerdown", ({ target }) => {
    pressed = !target.closest("select"); // Its menu swallows the release.
  });
  for (const type of ["pointerup", "pointercancel"]) {
    document.addEventListener(type, () => setTimeout(release)); // The click comes after the release.
  }

  document.addEventListener("htmx:beforeSwap", ({ detail }) => {
    if ((pressed || held.length) && detail.shouldSwap && detail.requestConfig.elt.matches(".rows form")) {
      held.push(detail.serverResponse);
      detail.shouldSwap = false;
    }
  });
})();
