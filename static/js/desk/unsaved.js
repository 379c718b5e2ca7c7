// Nothing throws away what has been typed and not saved without asking first.
import { on } from "../page/events.js";
import { afterSaves, isSaving, trackSave } from "./saves.js";

const TYPED = "textarea, select, input:not([type=password], [type=search], [type=file])";
const SAVING_FORMS = "form[method=post]:not([data-kept]), form[hx-post]:not([data-kept])";
const DOWNLOAD = /\.(csv|xlsx|zip)$|\/backup$/;
const touched = new Set();
let agreed = null; // The link or button for which the teacher has said yes.

const isTick = (field) => field.type === "checkbox" || field.type === "radio";
const unsaved = () => [...touched].filter((field) => field.isConnected && isUnsaved(field));

// A field's default is what the server is known to have. A menu has no default value until it has been saved.
function isUnsaved(field) {
  if (isTick(field)) return field.checked !== field.defaultChecked;
  if (!field.matches("select")) return field.value.trim() && field.value !== field.defaultValue;
  const firstShown = field.querySelector("[selected]") ?? field.options[0];
  return field.value !== (field.defaultValue ?? firstShown.value);
}

function labelOf(field) {
  return field.getAttribute("aria-label") || field.labels[0]?.querySelector("span")?.textContent;
}

function mayDrop(fields) {
  if (!fields.length) return true;
  const question = document.querySelector("main").dataset.unsaved;
  const labels = fields.map(labelOf).filter(Boolean);
  return confirm([question, "", labels.join("\n")].join("\n"));
}

function wouldDrop(source, target) {
  const others = unsaved().filter((field) => field.form !== source.closest("form"));
  const reloads = source.getAttribute("hx-swap") === "none" && !source.closest("[data-stays]");
  if (reloads) return others;
  return others.filter((field) => target !== source && target.contains(field));
}

function noteWhenStored(form, xhr) {
  // Choosing one radio button changes another, which has not been touched.
  const fields = [...(form?.elements ?? [])].filter((field) => touched.has(field) || isTick(field));
  const sent = fields.map((field) => [field, isTick(field) ? field.checked : field.value]);
  // Before htmx has the reply, since it may leave the page.
  xhr.addEventListener("readystatechange", () => {
    const isAccepted = xhr.status >= 200 && xhr.status < 300 && !xhr.getResponseHeader("X-Signed-Out");
    if (xhr.readyState !== xhr.DONE || !isAccepted) return;
    for (const [field, value] of sent) field[isTick(field) ? "defaultChecked" : "defaultValue"] = value;
  });
}

on("input", TYPED, (field) => {
  if (field.closest(SAVING_FORMS)) touched.add(field);
  agreed = null;
});

on("click", "a[href]", async (link, event) => {
  const opensElsewhere = link.target || event.ctrlKey || event.metaKey || event.shiftKey;
  if (opensElsewhere || link.hasAttribute("hx-get") || event.defaultPrevented) return;
  if (!isSaving() && !unsaved().length) return;
  event.preventDefault();
  await afterSaves();
  if (DOWNLOAD.test(link.pathname) || mayDrop(unsaved())) {
    agreed = link;
    location.assign(link.href);
  }
});

document.addEventListener("htmx:confirm", async (event) => {
  const { elt: source, target, issueRequest } = event.detail;
  if (source === agreed || !wouldDrop(source, target).length) return;
  event.preventDefault();
  await afterSaves();
  if (mayDrop(wouldDrop(source, target))) {
    agreed = source;
    issueRequest(false);
  }
});

document.addEventListener("htmx:beforeSend", ({ detail }) => {
  const { elt: source, xhr, requestConfig } = detail;
  if (requestConfig.verb === "get") return;
  noteWhenStored(source.closest("form"), xhr);
  trackSave(new Promise((resolve) => xhr.addEventListener("loadend", resolve)));
});

// Going to the sign-in page would lose the typing. page/requests.js shows the server's sentence instead.
document.addEventListener("htmx:beforeOnLoad", (event) => {
  if (event.detail.xhr.getResponseHeader("X-Signed-Out") && unsaved().length) event.preventDefault();
});

addEventListener("beforeunload", (event) => {
  if (!agreed && unsaved().length) event.preventDefault();
  agreed = null;
});
