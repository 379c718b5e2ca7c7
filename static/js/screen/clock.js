// Counts down to a deadline by the server's clock, since a phone's may be wrong.
import { root } from "./root.js";

const CLOSING = 10;
let offset = 0;

export function setClock(serverSeconds) {
  offset = serverSeconds - Date.now() / 1000;
}

export function secondsLeft() {
  const clock = root.querySelector("[data-deadline]");
  if (!clock) return Infinity;
  const now = Date.now() / 1000 + offset;
  return Math.max(0, Math.ceil(clock.dataset.deadline - now));
}

export function tick() {
  const clock = root.querySelector("[data-deadline]");
  if (!clock) return;
  const left = secondsLeft();
  const minutes = Math.floor(left / 60);
  const seconds = String(left % 60).padStart(2, "0");
  clock.textContent = `${minutes}:${seconds}`;
  clock.parentNode.classList.toggle("closing", left <= CLOSING);
}

setInterval(tick, 250);
tick();
