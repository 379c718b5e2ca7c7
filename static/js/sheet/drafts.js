// Gets each change to an answer onto the server's disk, however long that takes.
// It emits anno:saved, anno:refused, or anno:unsaved while it keeps trying.
import { emit } from "../page/events.js";
import { csrf, isOurRefusal, within } from "../page/http.js";
import { notify } from "../page/refusals.js";
import { edited } from "./answer.js";

const STORE = `anno:${location.pathname}`;
const RETRY = 1000;
const TIMEOUT = 6000;
const SAVED = 200;
const OVERTAKEN = 409;

const writer = Math.random().toString(36).slice(2, 12).padEnd(4, "0");
let serial = 0;
let isSending = false;
let timer = null;
// The change that the server does not have yet: where it goes, the answer, and the edits that led to it.
let pending = stored();

function stored() {
  try {
    return JSON.parse(localStorage.getItem(STORE));
  } catch {
    return null; // Storage is switched off.
  }
}

function keep(change) {
  pending = change;
  try {
    if (change) localStorage.setItem(STORE, JSON.stringify(change));
    else localStorage.removeItem(STORE);
  } catch {
    // Storage is switched off. The change is still held for as long as the page is open.
  }
}

async function post(change, signal) {
  const { round, slot, seat, answer, done, version } = change;
  const cards = change.edits.map((edit) => edit.card ?? edit.choice).filter(Number.isInteger);
  const draft = { round, slot, seat, answer, done, version, edited: cards, writer: change.by, serial: change.count };
  const headers = { "Content-Type": "application/json", "X-CSRFToken": csrf };
  const reply = await fetch(change.url, { method: "POST", headers, body: JSON.stringify(draft), signal });
  const { status } = reply;
  if (status === SAVED || status === OVERTAKEN) return { status, theirs: await reply.json() };
  const text = await reply.text();
  return { status, refusal: isOurRefusal(reply.headers.get("Content-Type")) ? text : null };
}

function saved(sent, { version }) {
  if (pending === sent) {
    keep(null);
  } else if (pendingFor(sent.key)) {
    const editsSince = pending.edits.slice(sent.edits.length);
    keep({ ...pending, version, edits: editsSince });
  }
  emit("anno:saved", { key: sent.key, version });
}

// A teammate was quicker. The same edits are made on top of their answer, so that neither is lost.
function overtaken(sent, { version, answer }) {
  if (pendingFor(sent.key)) keep({ ...pending, version, answer: pending.edits.reduce(edited, answer) });
}

function refused(sent, refusal) {
  if (pendingFor(sent.key)) keep(null);
  notify(refusal);
  emit("anno:refused");
}

function tryLater(refusal) {
  if (refusal) notify(refusal);
  emit("anno:unsaved");
  timer = setTimeout(send, RETRY);
}

export async function send() {
  clearTimeout(timer);
  if (isSending || !pending) return;
  const sent = pending;
  isSending = true;
  const reply = await within(TIMEOUT, (signal) => post(sent, signal)).catch(() => ({ status: 0, refusal: null }));
  isSending = false;
  if (reply.status === SAVED) saved(sent, reply.theirs);
  else if (reply.status === OVERTAKEN) overtaken(sent, reply.theirs);
  else if (reply.refusal !== null && reply.status < 500) refused(sent, reply.refusal);
  else return tryLater(reply.refusal);
  send();
}

export function pendingFor(key) {
  return pending && pending.key === key ? pending : null;
}

// A change from before a reload goes on under its old page's name, so that it cannot overtake itself.
function signature(earlier) {
  if (earlier && earlier.by !== writer) return { by: earlier.by, count: earlier.count + 1 };
  serial += 1;
  return { by: writer, count: serial };
}

// The answer has the edit in it already. Without an edit, only `done` changes.
export function queue(place, answer, { edit, done, delay }) {
  const earlier = pendingFor(place.key);
  const edits = edit ? [edit] : [];
  const change = { ...place, ...signature(earlier), answer, edits, done };
  if (earlier) {
    change.version = earlier.version;
    change.answer = edits.reduce(edited, earlier.answer);
    change.edits = [...earlier.edits, ...edits];
  }
  keep(change);
  clearTimeout(timer);
  timer = setTimeout(send, delay);
}

addEventListener("online", send);
document.addEventListener("visibilitychange", send);
send();
