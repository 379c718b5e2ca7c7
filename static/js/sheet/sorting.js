// Sorting by tapping a card and then a gap, or by keyboard.
import { emit, on } from "../page/events.js";
import { slide } from "../screen/motion.js";
import { announce } from "../screen/root.js";
import { cardOf, edited, fill, onSheet, read, sheet } from "./answer.js";
import { save } from "./saving.js";

const STEPS = { ArrowUp: -1, ArrowLeft: -1, ArrowDown: 1, ArrowRight: 1 };

export let picked = null;

export function forgetPicked() {
  picked = null;
}

function markPicked() {
  const besidePicked = picked ? [picked, picked.nextElementSibling] : [];
  sheet().classList.toggle("picking", Boolean(picked));
  for (const handle of onSheet(".handle")) handle.setAttribute("aria-pressed", handle.parentNode === picked);
  for (const gap of onSheet(".gap")) gap.classList.toggle("own", besidePicked.includes(gap.parentNode));
}

// Null puts the picked card down.
function pick(card) {
  const anchor = card || picked;
  const top = anchor?.getBoundingClientRect().top;
  picked = card;
  if (!sheet()) return;
  markPicked();
  if (card?.closest("[data-hand]")) {
    // From the hand, the way leads to the row.
    onSheet("[data-row]")[0].scrollIntoView({ block: "nearest" });
  } else if (anchor?.isConnected) {
    // The gaps open around the card, which stays under the finger.
    scrollBy(0, anchor.getBoundingClientRect().top - top);
  }
}

function toggle(card) {
  pick(picked === card ? null : card);
  if (!picked) emit("anno:released");
}

// Only one card from the hand can lie in the row, so another goes in instead of it.
function editFor(card, next, out) {
  const instead = card.matches(".from-hand") ? onSheet(".from-hand").map(cardOf) : [];
  let before = next?.dataset.card ? cardOf(next) : null;
  if (instead.includes(before)) {
    const { row } = read();
    before = row[row.indexOf(before) + 1] ?? null;
  }
  return { card: cardOf(card), before, instead, out };
}

function announcePlace(card, row) {
  const sentence = sheet().dataset.moved;
  announce(sentence.replace("{place}", row.indexOf(card) + 1).replace("{places}", row.length));
}

// Puts a card before the next, or last if that is no card, or out of the row and back into the hand.
export function move(card, next, { out = false } = {}) {
  const edit = editFor(card, next, out);
  const answer = edited(read(), edit);
  slide(() => {
    pick(null);
    fill(answer);
  });
  save(edit);
  emit("anno:drawn");
  if (!out) announcePlace(edit.card, answer.row);
}

// A card from the hand enters the row at the end from which it can go on that way.
function nudge(card, step) {
  const row = onSheet("[data-row] > [data-card]");
  const position = row.indexOf(card);
  if (position < 0) move(card, step < 0 ? null : row[0]);
  else if (row[position + step]) move(card, row[step < 0 ? position - 1 : position + 2]);
}

on("click", "#sheet .handle", (handle) => toggle(handle.parentNode));

on("click", "#sheet [data-gap]", (gap, event) => {
  const card = picked;
  if (!card) return;
  move(card, gap.parentNode);
  const isByKeyboard = event.detail === 0;
  if (isByKeyboard) card.querySelector(".handle").focus();
});

on("keydown", "#sheet .handle", (handle, event) => {
  const { key } = event;
  if (key === "Enter" || key === " ") toggle(handle.parentNode);
  else if (key === "Escape" && picked) toggle(picked);
  else if (key in STEPS) nudge(handle.parentNode, STEPS[key]);
  else return;
  event.preventDefault();
  handle.scrollIntoView({ block: "nearest" });
});
