// Signs htmx's requests, and acts on their replies.
import { emit } from "./events.js";
import { csrf, isOurRefusal } from "./http.js";
import { clearRefusals, refuse } from "./refusals.js";

const LEAVING_TIME = 3000;
const leaving = new Set(); // Those whose reply leads to another page. A second tap, which htmx has queued, is dropped.

function succeeded(source, xhr) {
  if (source.matches("[data-clears]")) {
    for (const input of source.querySelectorAll("input")) input.value = "";
  }
  if (source.matches("[data-remembers]")) history.replaceState(null, "", xhr.responseURL);
}

function askFirst(request, question) {
  const source = request.elt;
  const values = { confirmed: "y" };
  for (const name of request.formData.keys()) values[name] = request.formData.getAll(name);
  // A question that is made of optional sentences has spaces where they are left out.
  if (confirm(question.replace(/ +/g, " ").trim())) {
    setTimeout(() => htmx.ajax("POST", request.path, { source, values, swap: "none" }));
  } else if (source.matches("form[data-stays]")) {
    source.reset(); // It saves itself, so it must show what is stored.
  }
}

function failed(request, xhr) {
  const isTakenOver = !emit("anno:failed", { request, xhr });
  if (isTakenOver) return;
  const { offline } = document.body.dataset;
  if (!xhr.status) {
    if (request.verb !== "get") refuse(request.elt, offline);
  } else if (!xhr.getResponseHeader("X-Quiet")) {
    const text = isOurRefusal(xhr.getResponseHeader("Content-Type")) ? xhr.responseText : offline;
    refuse(request.elt, text, xhr.getResponseHeader("X-Field"));
  }
}

document.addEventListener("htmx:configRequest", ({ detail }) => {
  detail.headers["X-CSRFToken"] = csrf;
  // A field that saves itself needs no reload afterwards.
  if (detail.elt.closest("[data-stays]")) detail.headers["X-Live"] = "yes";
});

document.addEventListener("htmx:beforeRequest", (event) => {
  const { detail } = event;
  if (leaving.has(detail.elt)) return event.preventDefault();
  document.body.dataset.busy = "";
  if (detail.elt.tagName === "FORM") clearRefusals(detail.elt);
});

document.addEventListener("htmx:afterRequest", ({ detail }) => {
  delete document.body.dataset.busy;
  const { xhr, requestConfig: request } = detail;
  if (xhr.getResponseHeader("HX-Redirect") && !xhr.getResponseHeader("X-Signed-Out")) {
    leaving.add(request.elt);
    setTimeout(() => leaving.delete(request.elt), LEAVING_TIME);
  }
  if (detail.successful) succeeded(request.elt, xhr);
  else if (xhr.getResponseHeader("X-Confirm")) askFirst(request, xhr.responseText);
  else failed(request, xhr);
});

addEventListener("pageshow", () => leaving.clear());
