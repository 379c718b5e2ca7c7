// Controls that act on other fields of their form, and the button that prints.
import { on } from "./events.js";

function showChosenPart(select) {
  const name = select.dataset.shows;
  for (const part of select.form.querySelectorAll(`[data-${name}]`)) {
    part.hidden = part.dataset[name] !== select.value;
  }
}

function tickBox(select) {
  if (select.value) select.form.elements[select.dataset.ticks].checked = true;
}

function setField(button) {
  const field = button.form.elements[button.dataset.sets];
  field.value = button.value;
  field.dispatchEvent(new Event("input", { bubbles: true }));
}

function clearOthers(field) {
  if (!field.value.trim()) return;
  for (const other of field.closest("[data-one-of]").querySelectorAll("input")) {
    if (other === field) continue;
    if (other.type === "radio") other.checked = false;
    else other.value = "";
  }
}

on("input", "[data-one-of] input", clearOthers);
on("change", "[data-shows]", showChosenPart);
on("change", "[data-ticks]", tickBox, { capture: true }); // Before htmx reads the form.
on("click", "[data-sets]", setField);
on("click", "[data-print]", () => print());
