// Cards slide to their new places, and points count up.
import { onScreen, root } from "./root.js";

const COUNTING = 600;
const SHORTEST_SLIDE = 4;
const MOVING = { duration: 200, delay: 0 };
// A card that has just turned shows its date first, and then goes to its place.
const REVEALING = { duration: 550, delay: 450 };
const stillness = matchMedia("(prefers-reduced-motion: reduce)");

function slideFrom(from, card) {
  const to = card.getBoundingClientRect();
  const across = from.left - to.left;
  const down = from.top - to.top;
  if (Math.abs(across) + Math.abs(down) < SHORTEST_SLIDE) return;
  const frames = [{ transform: `translate(${across}px, ${down}px)` }, { transform: "none" }];
  const timing = root.querySelector(".focus") ? REVEALING : MOVING;
  card.animate(frames, { ...timing, easing: "ease-in-out", fill: "backwards" });
}

export function slide(change) {
  const before = new Map(onScreen("[data-slides]").map((card) => [card.id, card.getBoundingClientRect()]));
  change();
  if (stillness.matches) return;
  for (const card of onScreen("[data-slides]")) {
    if (before.has(card.id)) slideFrom(before.get(card.id), card);
  }
}

function countUp(number) {
  const text = number.textContent;
  const target = number.dataset.count;
  const startedAt = performance.now();
  function step() {
    if (number.dataset.count !== target) return;
    const part = Math.min((performance.now() - startedAt) / COUNTING, 1);
    number.textContent = text.replace(/\d+/, Math.round(Math.abs(target) * part));
    if (part < 1) requestAnimationFrame(step);
  }
  step();
}

export function pointsShown() {
  return new Map(onScreen("[data-count]").map((number) => [number, number.dataset.count]));
}

export function countUpNewPoints(before) {
  if (stillness.matches) return;
  for (const [number, count] of pointsShown()) {
    if (before.get(number) !== count) countUp(number);
  }
}
