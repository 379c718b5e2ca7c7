// Gets every typed row saved before answers close, and says so if one was too late.
import { on } from "../page/events.js";
import { notify } from "../page/refusals.js";
import { secondsLeft } from "../screen/clock.js";
import { root } from "../screen/root.js";
import { rowsThatAre, saveRow } from "./typed-rows.js";

const LAST_SECONDS = 2;
let tooLate = ""; // The sentence, kept here because the panel that has it goes when answers close.
let clearedButton = null;
let unsavedRows = [];

const revision = () => root.querySelector("#frame").dataset.revision;

function press(button) {
  tooLate = "";
  clearedButton = button;
  button.click();
  clearedButton = null;
}

function pressOnceSaved(button, pressedIn) {
  const panel = root.querySelector(".typing");
  if (!panel || revision() !== pressedIn) return;
  rowsThatAre("changed").forEach(saveRow);
  const isSaving = rowsThatAre("sending").length || rowsThatAre("changed").length;
  if (isSaving) setTimeout(pressOnceSaved, 100, button, pressedIn);
  else if (rowsThatAre("refused").length && !confirm(panel.dataset.unsaved)) panel.open = true;
  else press(button);
}

// A move waits for the rows, and asks if one of them was refused.
function holdMove(event) {
  const button = event.target;
  if (!button.matches("[data-move]") || button === clearedButton || !root.querySelector("[data-typed]")) return;
  event.preventDefault();
  event.stopImmediatePropagation();
  pressOnceSaved(button, revision());
}

document.addEventListener("htmx:confirm", holdMove, { capture: true });

setInterval(() => {
  if (secondsLeft() <= LAST_SECONDS) rowsThatAre("changed").forEach(saveRow);
}, 200);

// Another screen may close the answers, or time may run out on a row that was refused.
on("input", ".typing form", (row) => {
  tooLate = row.closest(".typing").dataset.tooLate;
});
document.addEventListener("anno:drawing", () => {
  unsavedRows = [...rowsThatAre("changed"), ...rowsThatAre("refused")];
});
document.addEventListener("anno:drawn", () => {
  if (tooLate && unsavedRows.some((row) => !row.isConnected)) notify(tooLate);
  unsavedRows = [];
});
