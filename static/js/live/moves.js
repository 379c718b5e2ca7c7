// A move goes after this screen's last change to its answer, and goes again until it arrives.
import { emit } from "../page/events.js";
import { isUnreached } from "../page/http.js";
import { notify } from "../page/refusals.js";
import { read } from "../sheet/answer.js";
import { send as sendDraft } from "../sheet/drafts.js";
import { place, unsavedChange } from "../sheet/saving.js";
import { showMoveSent, showMoveUnsent } from "./banner.js";

const RETRY = 1000;
const PATIENCE = 8000; // Other requests, such as an upload, may take minutes.
const LONGEST_REASON = 300; // Anything longer is a proxy's error page.

function afterSaving(revision, makeMove) {
  if (unsavedChange()) setTimeout(afterSaving, 30, revision, makeMove);
  else if (place?.revision === revision) makeMove();
}

// A move names its revision, so sending it again is harmless.
async function resend(path, options) {
  const reply = await fetch(path, options).catch(() => null);
  if (isUnreached(reply?.status)) {
    setTimeout(resend, RETRY, path, options);
    return;
  }
  showMoveSent();
  emit("anno:reached");
  if (!reply.ok && !reply.headers.get("X-Quiet")) notify(await reply.text());
}

document.addEventListener("htmx:beforeRequest", ({ detail }) => {
  if (detail.elt.matches("[data-move]")) detail.xhr.timeout = PATIENCE;
});

document.addEventListener("htmx:configRequest", ({ detail }) => {
  if (detail.elt.matches("[data-with-answer]")) detail.parameters.answer = JSON.stringify(read());
});

document.addEventListener("htmx:confirm", (event) => {
  if (!event.target.matches("[data-move]") || !unsavedChange()) return;
  event.preventDefault();
  sendDraft();
  afterSaving(place.revision, () => event.detail.issueRequest(false));
});

document.addEventListener("anno:failed", (event) => {
  const { request, xhr } = event.detail;
  if (!request.elt.matches("[data-move]") || !isUnreached(xhr.status)) return;
  event.preventDefault();
  const hasReason = xhr.status === 503 && xhr.responseText.length < LONGEST_REASON;
  showMoveUnsent(hasReason ? xhr.responseText : null);
  const headers = { ...request.headers, "Content-Type": "application/x-www-form-urlencoded" };
  const body = new URLSearchParams([...request.formData]);
  setTimeout(resend, RETRY, request.path, { method: "POST", headers, body });
});
