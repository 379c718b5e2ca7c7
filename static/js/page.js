// What every page does: sign its requests, and show a refusal where the person is looking.
"use strict";

const Anno = {
  csrf: document.querySelector('meta[name="csrf-token"]').content,

  on(type, selector, handle, options) {
    document.addEventListener(type, (event) => {
      const element = event.target.closest && event.target.closest(selector);
      if (element) handle(element, event);
    }, options);
  },

  notice(text) {
    const notice = document.getElementById("notice");
    notice.textContent = text;
    clearTimeout(this.noticeTimer);
    this.noticeTimer = setTimeout(() => { notice.textContent = ""; }, 7000);
  },
};

(() => {
  Anno.notice(document.getElementById("notice").textContent);

  function clearErrors(form) {
    form.querySelectorAll("[data-refusal]").forEach((error) => error.remove());
    form.querySelectorAll("[aria-invalid]").forEach((field) => field.removeAttribute("aria-invalid"));
  }

  function refuse(source, text, name) {
    if (source.tagName !== "FORM" || source.closest("details:not([open])")) return Anno.notice(text);
    const error = Object.assign(document.createElement("p"), { className: "error", textContent: text });
    error.setAttribute("role", "alert");
    error.dataset.refusal = "";
    const field = name && source.querySelector(`[name="${name}"]`);
    (field && field.closest(".field") || source).append(error);
    if (field) {
      field.setAttribute("aria-invalid", "true");
      field.focus();
    }
  }

  document.addEventListener("htmx:configRequest", ({ detail }) => {
    detail.headers["X-CSRFToken"] = Anno.csrf;
    // A field that saves itself needs no reload afterwards.
    if (detail.elt.closest("[data-stays]")) detail.headers["X-Live"] = "yes";
  });

  document.addEventListener("htmx:beforeRequest", ({ detail }) => {
    document.body.dataset.busy = "";
    if (detail.elt.tagName === "FORM") clearErrors(detail.elt);
  });

  document.addEventListener("htmx:afterRequest", ({ detail }) => {
    delete document.body.dataset.busy;
    const { xhr, requestConfig: request } = detail;
    const source = request.elt;
    if (detail.successful) {
      if (source.matches("[data-clears]")) source.querySelectorAll("input").forEach((input) => { input.value = ""; });
      if (source.matches("[data-remembers]")) history.replaceState(null, "", xhr.responseURL);
    } else if (xhr.getResponseHeader("X-Confirm")) {
      const values = { confirmed: "y" };
      for (const name of request.formData.keys()) values[name] = request.formData.getAll(name);
      if (confirm(xhr.responseText)) setTimeout(() => htmx.ajax("POST", request.path, { source, values, swap: "none" }));
      else if (source.matches("form[data-stays]")) source.reset(); // It saves itself, so it must show what is stored.
    } else if (Anno.retried && Anno.retried(request, xhr)) {
      // live.js has it in hand.
    } else if (xhr.status && !xhr.getResponseHeader("X-Quiet")) {
      const ours = (xhr.getResponseHeader("Content-Type") || "").startsWith("text/plain");
      refuse(source, ours ? xhr.responseText : document.body.dataset.offline, xhr.getResponseHeader("X-Field"));
    } else if (!xhr.status && request.verb !== "get") {
      refuse(source, document.body.dataset.offline);
    }
  });

  // Without this, a double click would take two steps, or make two lessons.
  const DOUBLE_CLICK = 400;
  let clicked = 0;
  Anno.on("click", "button[hx-post], form[hx-post] button", (_button, event) => {
    if (event.detail > 1 && event.timeStamp - clicked < DOUBLE_CLICK) {
      event.preventDefault();
      event.stopPropagation();
    } else clicked = event.timeStamp;
  }, true);

  Anno.on("change", "[data-shows]", (select) => {
    select.form.querySelectorAll(`[data-${select.dataset.shows}]`).forEach((part) => {
      part.hidden = part.dataset[select.dataset.shows] !== select.value;
    });
  });
  Anno.on("change", "[data-ticks]", (select) => {
    if (select.value) select.form.elements[select.dataset.ticks].checked = true;
  }, true);
  Anno.on("click", "[data-sets]", (button) => {
    const field = button.form.elements[button.dataset.sets];
    field.value = button.value;
    field.dispatchEvent(new Event("input", { bubbles: true }));
  });
  Anno.on("click", "[data-print]", () => print());

  // A panel closes at a tap outside it, at Escape, or once it has been used.
  document.addEventListener("click", ({ target }) => {
    document.querySelectorAll(".panel[open]").forEach((panel) => {
      if (!panel.contains(target) || target.closest(".closes, .menu > div button")) panel.open = false;
    });
  });
  document.addEventListener("keydown", ({ key }) => {
    const panel = key === "Escape" && document.querySelector(".panel[open]");
    if (panel) {
      panel.open = false;
      panel.querySelector("summary").focus();
    }
  });
})();
