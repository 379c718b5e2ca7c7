// Fits the table to the wall, at the largest size at which nothing is cut off and no word of a title is broken.
// A card's title never shrinks below --legible. A table that is too full for that folds, by wall/folds.css.
import { on } from "../page/events.js";
import { root } from "../screen/root.js";

const SMALLEST = 0.3;
const LARGEST = 1.25;
const PRECISION = 0.02;
const COMFORTABLE = 0.85; // Before it gets smaller than this, it folds.
const CRAMPED = 0.6;
const FOLDS = ["", "pictures", "pictures timeline", "pictures timeline turned"];
const LAST_FOLD = `${FOLDS[FOLDS.length - 1]} lines`;
const WORDS_MAY_BREAK = 0.94; // At this size or less.

// A docked panel lies below the stage and not over it, so the cards and the join code stay in view.
function makeRoom(stage) {
  const panel = root.querySelector(".docked[open] > div");
  stage.style.marginBottom = "";
  if (!panel) return;
  const covered = stage.getBoundingClientRect().bottom - panel.getBoundingClientRect().top;
  stage.style.marginBottom = `${Math.max(covered, 0)}px`;
}

const isWhole = (title) => title.scrollWidth <= title.clientWidth;

function fitsAt(size, stage) {
  stage.style.setProperty("--fit", size);
  const table = stage.firstElementChild;
  const titles = [...table.querySelectorAll(".card .title, .card .year")];
  const isReadable = size <= WORDS_MAY_BREAK || titles.every(isWhole);
  const isInside = (part) => part.offsetWidth <= table.clientWidth;
  return (
    isReadable && [...table.querySelectorAll(".summaries")].every(isInside) && table.offsetHeight <= stage.clientHeight
  );
}

function largestSize(stage) {
  if (fitsAt(LARGEST, stage)) return LARGEST;
  let low = SMALLEST;
  let high = LARGEST;
  while (high - low > PRECISION) {
    const middle = (low + high) / 2;
    if (fitsAt(middle, stage)) low = middle;
    else high = middle;
  }
  return low;
}

// The titles of the round's own cards are the last to go.
function fold(stage) {
  for (const [nth, folds] of FOLDS.entries()) {
    stage.dataset.folds = folds;
    if (fitsAt(nth < 2 ? COMFORTABLE : CRAMPED, stage)) return;
  }
  if (!fitsAt(SMALLEST, stage)) stage.dataset.folds = LAST_FOLD;
}

export function fit() {
  const stage = root.querySelector("[data-fit]");
  if (!stage) return;
  makeRoom(stage);
  const titles = [...stage.querySelectorAll(".card .title")];
  for (const title of titles) delete title.dataset.tight;
  stage.classList.add("measuring");
  fold(stage);
  stage.style.setProperty("--fit", largestSize(stage));
  for (const title of titles.filter((title) => !isWhole(title))) title.dataset.tight = "";
  stage.classList.remove("measuring");
}

on("toggle", ".docked", fit, { capture: true });
on("htmx:afterRequest", ".docked", () => setTimeout(fit));
document.addEventListener("anno:drawn", fit);
document.fonts.addEventListener("loadingdone", fit);
addEventListener("resize", fit);
fit();
