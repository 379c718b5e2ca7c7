// Type answers: gets every row saved before answers close, and shows a tick only beside one that is.
"use strict";

(() => {
  const { root, secondsLeft } = Anno.screen;
  const LAST_SECONDS = 2;
  const RETRY = 1000;
  // A row's data-typed is "changed", "sending" or "refused", and is missing while the server has all that it shows.
  const rows = (state) => [...root.querySelectorAll(`.typing form[data-typed="${state}"]`)];
  const inFlight = new Set();
  const queued = new Set();
  let tooLate = "";
  let cleared = null;

  function save(row) {
    if (row.dataset.typed !== "changed") return;
    if (inFlight.has(row)) queued.add(row);
    else htmx.trigger(row, "save");
  }

  Anno.on("input", ".typing form", (row) => {
    row.dataset.typed = "changed";
    tooLate = row.closest(".typing").dataset.tooLate;
  });
  Anno.on("focusout", ".typing form", save);
  Anno.on("reset", ".typing form", (row) => delete row.dataset.typed);
  Anno.on("submit", ".typing form", (_row, event) => event.preventDefault());
  Anno.on("keydown", ".typing input", (input, event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    const inputs = [...root.querySelectorAll(".typing input")];
    const next = inputs[inputs.indexOf(input) + 1];
    if (next) next.focus();
    else input.blur();
  });
  Anno.on("toggle", ".typing", (panel) => {
    if (panel.open) (panel.querySelector('[data-typed="refused"] input') || panel.querySelector("input")).focus();
  }, true);

  Anno.on("htmx:beforeRequest", ".typing form", (row) => {
    row.dataset.typed = "sending";
    inFlight.add(row);
  });
  Anno.on("htmx:afterRequest", ".typing form", (row, { detail: { successful, xhr } }) => {
    const unreached = !xhr.status || xhr.status >= 502;
    inFlight.delete(row);
    if (xhr.getResponseHeader("X-Confirm")) {
      // page.js puts the question. After a yes it sends the row again, and after a no it resets it.
    } else if (unreached) {
      row.dataset.typed = "changed";
      setTimeout(save, RETRY, row);
    } else if (row.dataset.typed === "changed") {
      if (queued.delete(row)) setTimeout(save, 0, row);
    } else if (successful) delete row.dataset.typed;
    else row.dataset.typed = "refused";
  });

  // Rows that were looked up are not part of the view, so nothing else would tick them.
  Anno.on("htmx:afterRequest", "[data-own] form", (row, { detail }) => {
    if (detail.successful) row.querySelector(".state").replaceChildren(root.querySelector("#typed-tick").content.cloneNode(true));
  });

  // A move waits for the rows, and asks if one of them was refused.
  document.addEventListener("htmx:confirm", (event) => {
    const button = event.target;
    if (!button.matches("[data-move]") || button === cleared || !root.querySelector("[data-typed]")) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    const revision = () => root.querySelector("#frame").dataset.revision;
    const pressedIn = revision();
    (function wait() {
      const panel = root.querySelector(".typing");
      if (!panel || revision() !== pressedIn) return;
      rows("changed").forEach(save);
      if (rows("sending").length || rows("changed").length) setTimeout(wait, 100);
      else if (rows("refused").length && !confirm(panel.dataset.unsaved)) panel.open = true;
      else {
        tooLate = "";
        cleared = button;
        button.click();
        cleared = null;
      }
    })();
  }, true);

  setInterval(() => { if (secondsLeft() <= LAST_SECONDS) rows("changed").forEach(save); }, 200);

  // Another screen may close the answers, or time may run out on a row that was refused.
  let unsaved = [];
  document.addEventListener("anno:drawing", () => { unsaved = [...rows("changed"), ...rows("refused")]; });
  document.addEventListener("anno:drawn", () => {
    if (tooLate && unsaved.some((row) => !row.isConnected)) Anno.notice(tooLate);
    unsaved = [];
  });
})();
