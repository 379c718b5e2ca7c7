// The part of the page that each view replaces, and the voice that speaks for it.

export const root = document.getElementById("screen");

export function onScreen(selector) {
  return [...root.querySelectorAll(selector)];
}

export function announce(text) {
  document.getElementById("announcer").textContent = text;
}

// It takes the focus when the focused control goes.
root.tabIndex = -1;
root.style.outline = "none";
