// Knows whose draft the sheet is, saves its edits there, and never says "Saved" before they are.
import { emit } from "../page/events.js";
import { onSheet, read } from "./answer.js";
import { pendingFor, queue } from "./drafts.js";

// The question on the screen, and the version of its draft that the screen shows. Null without a sheet.
export let place = null;

export function setPlace(shown) {
  place = shown;
}

export const questionKey = () => place?.key ?? "";
export const unsavedChange = () => place && pendingFor(place.key);

// "saving", "saved" or "unsaved". With null, the server's own words show.
export function showStatus(status) {
  const needsMending = status !== "unsaved" && onSheet(".invalid").length > 0;
  const shown = needsMending ? "invalid" : status;
  if (shown) document.body.dataset.save = shown;
  else delete document.body.dataset.save;
}

export function save(edit, { done = false, delay = 0 } = {}) {
  if (place.local) return;
  queue(place, read(), { edit, done, delay });
  if (document.body.dataset.save !== "unsaved") showStatus("saving");
}

document.addEventListener("anno:saved", ({ detail }) => {
  if (questionKey() !== detail.key) return;
  place.version = detail.version;
  if (unsavedChange()) return showStatus("saving");
  showStatus("saved");
  emit("anno:released");
});

document.addEventListener("anno:refused", () => {
  showStatus(null);
  emit("anno:released");
});

document.addEventListener("anno:unsaved", () => showStatus("unsaved"));
