// What takes one tap: a choice, a bid, and "We're done", which needs the bid.
import { on } from "../page/events.js";
import { choiceOf, onSheet, read } from "./answer.js";
import { save } from "./saving.js";

const DOUBLE_TAP = 400;
let doneAt = -DOUBLE_TAP;

on("change", "#sheet [data-choice] input", (input) => {
  save({ choice: choiceOf(input), value: Number(input.value) });
});

on("change", '#sheet [name="bid"]', (input) => {
  delete document.body.dataset.needsBid;
  save({ bid: Number(input.value) });
});

on("click", "[data-done]", (button, event) => {
  const isSecondTap = event.detail > 0 && event.timeStamp - doneAt < DOUBLE_TAP; // It would take the first one back.
  if (isSecondTap) return;
  const [bids] = onSheet(".bids");
  const needsBid = Boolean(bids) && read().bid === null;
  const wasDone = button.getAttribute("aria-pressed") === "true";
  if (!needsBid && !wasDone) doneAt = event.timeStamp;
  save(null, { done: !needsBid && !wasDone });
  if (document.querySelector(".turns")) scrollTo(0, 0); // To the names of those who share the device.
  if (!needsBid) return;
  document.body.dataset.needsBid = "";
  bids.scrollIntoView({ block: "center" });
});
