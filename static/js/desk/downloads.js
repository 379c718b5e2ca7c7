// A link to a long file shows how much of it is written. anno/web/shared/downloads.py says how the pieces come.
import { on } from "../page/events.js";
import { isOurRefusal } from "../page/http.js";
import { notify } from "../page/refusals.js";

const HEAD = 5;
const KEPT_FOR = 60_000;

async function receive(response, bar) {
  const reader = response.body.getReader();
  const pieces = [];
  let unread = new Uint8Array();

  async function take(count) {
    while (unread.length < count) {
      const { value, done } = await reader.read();
      if (done) throw new Error("The file ends too soon.");
      const longer = new Uint8Array(unread.length + value.length);
      longer.set(unread);
      longer.set(value, unread.length);
      unread = longer;
    }
    const taken = unread.slice(0, count);
    unread = unread.subarray(count);
    return taken;
  }

  while (bar.value < bar.max) {
    const head = new DataView((await take(HEAD)).buffer);
    pieces.push(await take(head.getUint32(1)));
    bar.value = head.getUint8(0);
  }
  return new Blob(pieces, { type: response.headers.get("Content-Type") });
}

function nameOf(response) {
  const disposition = response.headers.get("Content-Disposition");
  const encoded = disposition.match(/filename\*=UTF-8''(.+)/);
  return encoded ? decodeURIComponent(encoded[1]) : disposition.match(/filename="?([^"]+)/)[1];
}

function save(file, name) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(file);
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), KEPT_FOR);
}

function showWriting(isWriting) {
  document.getElementById("downloading").hidden = !isWriting;
  for (const link of document.querySelectorAll("a[data-long]")) link.setAttribute("aria-disabled", isWriting);
}

addEventListener("beforeunload", (event) => {
  if (document.querySelector("#downloading:not([hidden])")) event.preventDefault();
});

on("click", "a[data-long]", async (link, event) => {
  event.preventDefault();
  const note = document.getElementById("downloading");
  if (!note.hidden) return;
  const bar = note.querySelector("progress");
  bar.removeAttribute("value");
  showWriting(true);
  try {
    const response = await fetch(link.href, { headers: { "X-Progress": "yes", "HX-Request": "true" } });
    const file = response.headers.has("Content-Disposition") && (await receive(response, bar));
    showWriting(false);
    if (file) save(file, nameOf(response));
    else if (response.headers.has("HX-Redirect")) location.assign(response.headers.get("HX-Redirect"));
    else notify(isOurRefusal(response.headers.get("Content-Type")) ? await response.text() : note.dataset.cut);
  } catch {
    showWriting(false);
    notify(note.dataset.cut);
  }
});
