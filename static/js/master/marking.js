// Enters the points of teams with boards: one tap on a number, or its digits, and the next team is up.
import { on } from "../page/events.js";
import { isOurRefusal, isUnreached, postAsHtmx } from "../page/http.js";
import { notify } from "../page/refusals.js";
import { root } from "../screen/root.js";

const RETRY = 1000;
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

// In the order of the taps, so that a change of mind is the one that stays.
function enter(points, isTyped = false) {
  const team = chosen();
  digits = "";
  if (document.activeElement.matches("[data-marking] button") && isTyped) document.activeElement.blur();
  if (!team) return;
  const url = keypad().dataset.marking;
  const body = new URLSearchParams({ seat: team.value, points });
  queue = queue.then(() => post(url, body));
  // The server says why, and the team is still up.
  if (points < 0 || points > Number(keypad().dataset.most)) return;
  entered.add(team.value);
  team.checked = false;
  const later = teams().slice(teams().indexOf(team) + 1);
  choose(later.find(lacksPoints) || teams().find(lacksPoints));
}

function choose(team) {
  if (!team) return;
  team.checked = true;
  team.scrollIntoView({ block: "nearest" });
}

// A number that no further digit could follow is entered at once. Any other waits for one, or for Enter.
function type(digit) {
  const most = Number(keypad().dataset.most);
  digits += digit;
  const isWhole = digits.startsWith("-") || Number(digits) * 10 > most || digits.length >= String(most).length;
  if (isWhole) enter(Number(digits), true);
  else
    keypad()
      .querySelector(`button[value="${Number(digits)}"]`)
      .focus();
}

function start() {
  if (!keypad()) entered.clear();
  else if (!chosen()) choose(teams().find(lacksPoints));
}

on("click", "[data-marking] button", (button) => enter(Number(button.value)));
on("change", '[data-marking] [name="seat"]', () => {
  digits = "";
});

// Enter or Space ends a number. After one that had ended by itself, it must not score the next team, or go on.
function onKey(event) {
  if (!keypad() || event.ctrlKey || event.metaKey || event.altKey) return;
  const isEnd = event.key === "Enter" || event.key === " ";
  if (/^\d$/.test(event.key)) {
    type(event.key);
  } else if (event.key === "-") {
    digits = "-";
  } else if (isEnd && wasDigit) {
    event.preventDefault();
    if (digits) enter(Number(digits), true);
  }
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
