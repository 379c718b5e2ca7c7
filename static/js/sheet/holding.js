// Decides whether a new view's sheet may replace the one on the screen, and takes it into use if it does.
import { root } from "../screen/root.js";
import { fill, onSheet, read } from "./answer.js";
import { isDragging, makeDraggable } from "./dragging.js";
import { place, setPlace, showStatus, unsavedChange } from "./saving.js";
import { forgetPicked, picked } from "./sorting.js";

function placeIn(view) {
  const draft = view.querySelector("#draft");
  if (!draft || !view.querySelector("#sheet")) return null;
  const { url, round, slot, seat, version } = draft.dataset;
  return {
    key: [round, slot, seat].join("/"),
    url,
    slot,
    round: Number(round),
    seat: Number(seat),
    version: Number(version),
    revision: view.querySelector("#frame").dataset.revision,
    local: "local" in draft.dataset,
  };
}

// Whether the sheet on the screen is ahead of the one in this view, or in someone's hands.
export function holdsSheet(view) {
  const incoming = placeIn(view);
  const isSameQuestion = place && incoming?.key === place.key;
  if (!isSameQuestion) {
    for (const entry of onSheet("[data-kept]")) delete entry.dataset.kept;
    return false;
  }
  const isAhead = incoming.version < place.version && incoming.revision === place.revision;
  return Boolean(isAhead || isDragging || picked || place.local || unsavedChange());
}

export function adoptSheet(isHeld) {
  const incoming = placeIn(root);
  if (isHeld) return setPlace({ ...place, revision: incoming.revision });
  setPlace(incoming);
  forgetPicked();
  if (!onSheet(".bids").length || read().bid) delete document.body.dataset.needsBid;
  const change = unsavedChange();
  if (change) fill(change.answer);
  showStatus(change ? "saving" : null);
  onSheet("[data-row], [data-hand]").forEach(makeDraggable);
}

// New cards start at the end of the timeline, which on a phone may be far down the page.
export function showNewCards() {
  const cards = onSheet(".on-timeline .handle");
  if (!cards.length || document.body.matches(".console")) return;
  cards[cards.length - 1].scrollIntoView({ block: "nearest" });
  cards[0].scrollIntoView({ block: "nearest" });
}

adoptSheet(false);
showNewCards();
