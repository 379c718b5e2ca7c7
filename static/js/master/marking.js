// Enters the points of teams with boards: one tap on a number, or its digits, and the next team is up.
import { on } from "../page/events.js";
import { isOurRefusal, isUnreached, postAsHtmx } from "../page/http.js";
import { notify } from "../page/refusals.js";
import { root } from "../screen/root.js";

const RETRY = 1000;
const DOUBLE_TAP = 300;
let lastTap = {};
let digits = "";
let wasDigit = false; // The last key.
let queue = Promise.resolve();
const entered = new Set(); // Seats, whether or not the screen shows their points yet.

const keypad = () => root.querySelector("[data-marking]");
const teams = () => [...root.querySelectorAll('[data-marking] [name="seat"]')];
const lacksPoints = (team) => !team.dataset.saved && !entered.has(team.value);
const chosen = () => teams().find((team) => team.checked);

async function post(url, body) {
  const reply = await postAsHtmx(url, body).catch(() => null);
  if (isUnreached(reply?.status)) {
    await new Promise((resolve) => setTimeout(resolve, RETRY));
    return post(url, body);
  }
  if (!reply.ok && isOurRefusal(reply.headers.get("Content-Type"))) notify(await reply.text());
}

// In the order of the taps, so that a change of mind is the one that stays. Says whether they were taken.
function enter(points) {
  const team = chosen();
  setDigits("");
  if (!team) {
    notify(keypad().dataset.allEntered);
    return false;
  }
  const url = keypad().dataset.marking;
  const body = new URLSearchParams({ seat: team.value, points });
  queue = queue.then(() => post(url, body));
  // The server says why, and the team is still up.
  if (points < 0 || points > Number(keypad().dataset.most)) return false;
  notify("");
  entered.add(team.value);
  team.checked = false;
  const later = teams().slice(teams().indexOf(team) + 1);
  choose(later.find(lacksPoints) || teams().find(lacksPoints));
  return true;
}

function choose(team) {
  if (!team) return;
  team.checked = true;
  team.scrollIntoView({ block: "nearest" });
}

function setDigits(typed) {
  digits = typed;
  document.body.style.setProperty("--digits", `"${typed}"`);
  document.body.toggleAttribute("data-digits", Boolean(typed));
}

// A single digit waits for Enter or for another, so that a number that is too large is never shared between teams.
function type(digit) {
  setDigits(digits + digit);
  const mayGrow = digits.length < 2 || (Number(digits) > 0 && Number(digits) * 10 <= Number(keypad().dataset.most));
  if (!mayGrow) enter(Number(digits));
}

function step(by) {
  const place = chosen() ? teams().indexOf(chosen()) : teams().length;
  const typed = /\d/.test(digits) ? Number(digits) : null;
  setDigits("");
  if (typed !== null && !enter(typed)) return;
  if (typed !== null && chosen()) chosen().checked = false;
  choose(teams()[place + by]);
}

function start() {
  if (!keypad()) entered.clear();
  else if (!chosen()) choose(teams().find(lacksPoints));
}

on("click", "[data-marking] button", (button, event) => {
  const isRepeat = button.value === lastTap.value && event.timeStamp - lastTap.at < DOUBLE_TAP;
  lastTap = { value: button.value, at: event.timeStamp };
  if (!isRepeat) enter(Number(button.value));
});
on("change", '[data-marking] [name="seat"]', () => setDigits(""));

// Says whether the key was for the keypad. After a number that ended by itself, Enter must not go on.
function takesKey(key) {
  const isEnd = key === "Enter" || key === " ";
  if (/^\d$/.test(key)) type(key);
  else if (key === "-") setDigits("-");
  else if (isEnd && /\d/.test(digits)) enter(Number(digits));
  else if ((key === "Backspace" || key === "Escape") && digits) setDigits("");
  else if (key === "Backspace" || key === "ArrowLeft") step(-1);
  else if (key === "ArrowRight") step(1);
  else return isEnd && wasDigit;
  return true;
}

function onKey(event) {
  const isElsewhere = event.target.matches('input:not([type="radio"]), select, textarea');
  if (!keypad() || isElsewhere || event.ctrlKey || event.metaKey || event.altKey) return;
  if (takesKey(event.key)) event.preventDefault();
  wasDigit = /^\d$/.test(event.key);
}

document.addEventListener("keydown", onKey, { capture: true });

// The points are counted only once all of them have arrived.
document.addEventListener("htmx:confirm", async (event) => {
  if (!event.target.matches("#next") || !keypad()) return;
  event.preventDefault();
  event.stopImmediatePropagation();
  if (digits && digits !== "-") enter(Number(digits));
  await queue;
  event.detail.issueRequest(!teams().some(lacksPoints));
});

document.addEventListener("anno:drawn", start);
start();
