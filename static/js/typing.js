// On a teacher's pages, nothing throws away what has been typed and not saved without asking first.
"use strict";

(() => {
  const TYPED = "textarea, input:not([type=checkbox], [type=radio], [type=password], [type=search])";
  const SAVING_FORMS = "form[method=post]:not([data-kept]), form[hx-post]:not([data-kept])";
  const DOWNLOAD = /\.(csv|xlsx|zip)$|\/backup$/;
  const touched = new Set();
  const saves = new Map();
  let agreed = null; // The link or button for which the teacher has said yes.

  // A field's default value is what the server is known to have.
  const isUnsaved = (field) => field.isConnected && field.value.trim() && field.value !== field.defaultValue;
  const unsaved = () => [...touched].filter(isUnsaved);

  Anno.on("input", TYPED, (field) => {
    if (field.closest(SAVING_FORMS)) touched.add(field);
    agreed = null;
  });

  // Links and buttons wait for the saves that are on their way, since those may leave nothing to ask about.
  Anno.saving = (promise) => {
    const done = promise.finally(() => saves.delete(promise));
    saves.set(promise, done);
  };

  async function afterSaves() {
    while (saves.size) {
      await Promise.allSettled(saves.values());
      await new Promise((resolve) => setTimeout(resolve)); // The next in htmx's queue has then begun.
    }
  }

  function mayDrop(fields) {
    if (!fields.length) return true;
    const names = fields.map((field) => field.getAttribute("aria-label") || field.labels[0]?.querySelector("span")?.textContent);
    return confirm(`${document.querySelector("main").dataset.unsaved}\n\n${names.filter(Boolean).join("\n")}`);
  }

  function wouldDrop(source, target) {
    const others = unsaved().filter((field) => field.form !== source.closest("form"));
    const reloads = source.getAttribute("hx-swap") === "none" && !source.closest("[data-stays]");
    return reloads ? others : others.filter((field) => target !== source && target.contains(field));
  }

  Anno.on("click", "a[href]", async (link, event) => {
    const staysHere = link.target || event.ctrlKey || event.metaKey || event.shiftKey || link.hasAttribute("hx-get");
    if (staysHere || event.defaultPrevented || !(saves.size || unsaved().length)) return;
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

  document.addEventListener("htmx:beforeSend", ({ detail: { elt: source, xhr, requestConfig } }) => {
    if (requestConfig.verb === "get") return;
    const fields = [...touched].filter((field) => field.form === source.closest("form"));
    const sent = new Map(fields.map((field) => [field, field.value]));
    // Before htmx has the reply, since it may leave the page.
    xhr.addEventListener("readystatechange", () => {
      const stored = xhr.status >= 200 && xhr.status < 300 && !xhr.getResponseHeader("X-Signed-Out");
      if (xhr.readyState === xhr.DONE && stored) sent.forEach((value, field) => { field.defaultValue = value; });
    });
    Anno.saving(new Promise((resolve) => xhr.addEventListener("loadend", resolve)));
  });

  // Going to the sign-in page would lose the typing. page.js shows the server's sentence instead.
  document.addEventListener("htmx:beforeOnLoad", (event) => {
    if (event.detail.xhr.getResponseHeader("X-Signed-Out") && unsaved().length) event.preventDefault();
  });

  addEventListener("beforeunload", (event) => {
    if (!agreed && unsaved().length) event.preventDefault();
    agreed = null;
  });

  // A form that is sent only at the end of several pages keeps its fields for as long as the tab is open.
  document.querySelectorAll("form[data-kept]").forEach((form) => {
    const key = (field) => `${form.action} ${field.name}`;
    form.querySelectorAll("[name]").forEach((field) => { field.value = sessionStorage.getItem(key(field)) ?? field.value; });
    form.addEventListener("input", ({ target }) => sessionStorage.setItem(key(target), target.value));
  });
})();
