// Gets every typed row saved before answers close, and says so if one was too late.
import { on } from "../page/events.js";
import { notify } from "../page/refusals.js";
import { secondsLeft } from "../screen/clock.js";
import { root } from "../screen/root.js";
import { rowsThatAre, saveRow } from "./typed-rows.js";

const LAST_SECONDS = 2;
let tooLate = ""; // The sentence, kept here because the panel that has it goes when answers close.
let cutShort = "";
let hurriedCell = null; // The clock saved it while it was being typed in.
let unfinished = "";
let clearedButton = null;
let unsavedRows = [];

const revision = () => root.querySelector("#frame").dataset.revision;

const teamOf = (element) => element.closest("form").querySelector(".badge bdi").textContent;
const teamsOf = (rows) => rows.map(teamOf).join(", ");

function mayGoOn(panel) {
  const refused = rowsThatAre("refused");
  return !refused.length || confirm(`${panel.dataset.unsaved}\n\n${teamsOf(refused)}`);
}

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
  else if (mayGoOn(panel)) press(button);
  else panel.open = true;
}

// A move waits for the rows, and asks if one of them was refused.
function holdMove(event) {
  const button = event.target;
  if (!button.matches("[data-move]") || button === clearedButton || !root.querySelector("[data-typed]")) return;
  event.preventDefault();
  event.stopImmediatePropagation();
  // Not at once: a browser ignores click() on a button while a key's click() on it is under way.
  setTimeout(pressOnceSaved, 0, button, revision());
}

document.addEventListener("htmx:confirm", holdMove, { capture: true });

setInterval(() => {
  if (secondsLeft() > LAST_SECONDS) return;
  for (const row of rowsThatAre("changed")) {
    if (row.contains(document.activeElement) && document.activeElement.value) hurriedCell = document.activeElement;
    saveRow(row);
  }
}, 200);

// Another screen may close the answers, or time may run out on a row that was refused.
on("input", ".typing form", (row) => {
  const panel = row.closest(".typing");
  tooLate = panel.dataset.tooLate;
  cutShort = panel.dataset.cutShort;
});
document.addEventListener("anno:drawing", () => {
  unsavedRows = [...rowsThatAre("changed"), ...rowsThatAre("refused")];
  const isStillTyping = hurriedCell === document.activeElement && secondsLeft() <= LAST_SECONDS;
  unfinished = isStillTyping ? `${cutShort} ${teamOf(hurriedCell)}, ${hurriedCell.value}` : "";
});
document.addEventListener("anno:drawn", () => {
  const lost = unsavedRows.filter((row) => !row.isConnected);
  const news = [];
  if (tooLate && lost.length) news.push(`${tooLate} (${teamsOf(lost)})`);
  if (unfinished && !hurriedCell.isConnected && !lost.includes(hurriedCell.form)) news.push(unfinished);
  if (news.length) notify(news.join(" "));
  unfinished = "";
  unsavedRows = [];
});
