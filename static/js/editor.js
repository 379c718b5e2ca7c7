// The card editor: a live preview, pasted pictures, and cards added as fast as they are typed.
"use strict";

(() => {
  const form = document.getElementById("card");
  if (!form) return;
  const fields = form.elements;
  const preview = document.getElementById("preview");
  const KEPT = ["category", "level"]; // The next card is probably like the last.
  let pictureUrl = "", timer, asked = 0, sending = Promise.resolve(), waiting = 0;

  async function post(url, body) {
    const headers = { "X-CSRFToken": Anno.csrf, "HX-Request": "true" };
    const offline = { text: document.body.dataset.offline };
    try {
      const reply = await fetch(url, { method: "POST", body, headers });
      const ok = reply.ok && !reply.headers.has("HX-Redirect");
      const ours = ok || (reply.headers.get("Content-Type") || "").startsWith("text/plain");
      return ours ? { ok, text: await reply.text(), field: reply.headers.get("X-Field") } : offline;
    } catch {
      return offline;
    }
  }

  function refresh() {
    const mine = ++asked;
    clearTimeout(timer);
    timer = setTimeout(async () => {
      const body = new FormData(form);
      body.delete("picture");
      const reply = await post(preview.dataset.url, body);
      if (!reply.ok || mine !== asked) return;
      htmx.swap(preview, reply.text, { swapStyle: "innerHTML", settleDelay: 0 });
      if (pictureUrl) preview.querySelectorAll(".card").forEach(showPicture);
    }, 150);
  }

  // The picture is sent once, with the card. Until then the preview shows the browser's copy.
  function showPicture(card) {
    card.querySelector("img")?.remove();
    card.classList.add("pictured");
    card.querySelector(".band").after(Object.assign(new Image(), { src: pictureUrl, alt: fields.alt.value }));
  }

  function setPicture(file) {
    const files = new DataTransfer();
    if (file) files.items.add(file);
    fields.picture.files = files.files;
    URL.revokeObjectURL(pictureUrl);
    pictureUrl = file ? URL.createObjectURL(file) : "";
    if (file) fields.no_picture.checked = form.querySelector("[data-pictured]").hidden = false;
    refresh();
  }

  form.addEventListener("input", refresh);
  fields.picture.addEventListener("change", () => setPicture(fields.picture.files[0]));
  fields.no_picture.addEventListener("change", () => setPicture(null));
  document.addEventListener("paste", (event) => {
    const file = [...event.clipboardData.files].find((one) => one.type.startsWith("image/"));
    // Text copied from a document or a spreadsheet comes with a picture of itself.
    if (!file || event.clipboardData.types.includes("text/plain") && event.target.matches("[type=text], textarea")) return;
    event.preventDefault();
    setPicture(file);
    reach(fields.alt);
  });

  function reach(field) {
    const fold = field.closest("details");
    if (fold) fold.open = true;
    field.focus();
  }
  // A refusal is no use inside a closed fold.
  document.addEventListener("htmx:beforeOnLoad", ({ detail }) => {
    const field = fields[detail.xhr.getResponseHeader("X-Field")];
    if (field && detail.elt === form) reach(field);
  });

  fields.title.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && !event.isComposing && !fields.date.value) {
      event.preventDefault();
      fields.date.focus();
    }
  });

  if (!("quick" in form.dataset)) return;

  const typed = () => [...fields].filter((field) => field.name && !["file", "checkbox"].includes(field.type));

  function fill(card) {
    form.querySelectorAll("[data-refusal]").forEach((error) => error.remove());
    typed().forEach((field) => {
      field.removeAttribute("aria-invalid");
      if (card) field.value = card.get(field.name);
      else if (KEPT.includes(field.name)) field.defaultValue = field.value; // So typing.js does not ask about it.
      else field.value = "";
    });
    fields.no_picture.checked = false;
    form.querySelector("[data-pictured]").hidden = true;
    setPicture(card && card.get("picture").size ? card.get("picture") : null);
  }

  function takeBack(card, { text, field: name }) {
    fill(card);
    const field = fields[name] || fields.title;
    const error = Object.assign(document.createElement("p"), { className: "error", textContent: text });
    error.setAttribute("role", "alert");
    error.dataset.refusal = "";
    (field.closest(".essentials") || field.closest(".field") || field).after(error);
    if (name) field.setAttribute("aria-invalid", "true");
    reach(field);
  }

  // A refused card waits for a click. In the form, it would get the keys that are meant for the next card.
  function refused(card, reply) {
    const button = Object.assign(document.createElement("button"), { type: "button", className: "refused danger" });
    button.textContent = `${form.dataset.refused} ${card.get("title")}. ${reply.text}`;
    button.addEventListener("click", () => {
      if (fields.title.value || fields.date.value) refused(new FormData(form), { text: "" });
      button.remove();
      takeBack(card, reply);
    });
    document.getElementById("refused").append(button);
  }

  // The form is cleared at once and the cards queue up, so that a slow server loses no keystroke.
  const added = document.getElementById("added");
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const card = new FormData(form);
    fill(null);
    fields.title.focus();
    waiting++;
    sending = sending.then(async () => {
      const reply = await post(form.action, card);
      waiting--;
      if (!reply.ok) return refused(card, reply);
      htmx.swap("#cards", reply.text, { swapStyle: "outerHTML" });
      added.textContent = `${form.dataset.added} ${card.get("title")}`;
    });
    Anno.saving(sending);
  });
  addEventListener("beforeunload", (event) => {
    if (waiting || form.querySelector(".refused")) event.preventDefault();
  });

  // A deleted card takes the focus with it.
  document.addEventListener("htmx:afterSettle", ({ target }) => {
    if (target.id === "cards" && document.activeElement === document.body) target.focus({ preventScroll: true });
  });
})();
