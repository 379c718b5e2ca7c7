// Without this, a double click would take two steps, or make two lessons.
import { on } from "./events.js";

const DOUBLE_CLICK = 400;
let clickedAt = 0;

function ignoreSecondClick(_button, event) {
  const isSecond = event.detail > 1 && event.timeStamp - clickedAt < DOUBLE_CLICK;
  if (isSecond) {
    event.preventDefault();
    event.stopPropagation();
  } else {
    clickedAt = event.timeStamp;
  }
}

on("click", "button[hx-post], form[hx-post] button", ignoreSecondClick, { capture: true });
