// Puts a new view on the screen without disturbing the person at it.
// It emits anno:drawing before and anno:drawn after. Whoever has held a view back emits anno:released.
import { emit } from "../page/events.js";
import { adoptSheet, holdsSheet, showNewCards } from "../sheet/holding.js";
import { questionKey } from "../sheet/saving.js";
import { tick } from "./clock.js";
import { morph } from "./morph.js";
import { countUpNewPoints, pointsShown, slide } from "./motion.js";
import { announce, onScreen, root } from "./root.js";

let latest = null;
let announced = announcement();

function announcement() {
  const parts = onScreen("[data-announce]").map((part) => part.textContent.trim());
  return parts.join(" ");
}

function announceNews() {
  const text = announcement();
  if (text === announced) return;
  announced = text;
  announce(text);
}

function parse(html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  return template.content;
}

function showNewQuestion(before) {
  const question = questionKey();
  if (question === before) return;
  const sheetCameOrWent = !question || !before;
  if (sheetCameOrWent) scrollTo(0, 0);
  showNewCards();
}

// A phone's hints stay at the top of its screen, and a new one comes into view among them.
function showNewHint(known) {
  const hint = onScreen(".hints .hint").find((one) => !known.includes(one.textContent));
  if (hint) hint.parentNode.scrollTop = hint.offsetTop;
}

function redraw() {
  if (latest === null) return;
  const view = parse(latest);
  const isSheetHeld = holdsSheet(view);
  const question = questionKey();
  const points = pointsShown();
  const hints = onScreen(".hints .hint").map((hint) => hint.textContent);
  const hadFocus = root.contains(document.activeElement);

  emit("anno:drawing");
  slide(() => {
    morph(view, { question, isSheetHeld });
    adoptSheet(isSheetHeld);
    tick();
    emit("anno:drawn");
  });

  showNewQuestion(question);
  showNewHint(hints);
  if (hadFocus && !root.contains(document.activeElement)) root.focus({ preventScroll: true });
  announceNews(); // Before the points start from 0.
  countUpNewPoints(points);
}

export function show(html) {
  if (html === latest) return;
  latest = html;
  redraw();
}

document.addEventListener("anno:released", redraw);
