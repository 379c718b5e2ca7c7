// Says that saving will remove a translation, as soon as the text that it translates is changed.
import { on } from "../page/events.js";

const isEdited = (field) => field.value.trim() !== field.defaultValue.trim();

// A translation's field is named after its original's, as in "title:fr".
function isOutdated(translation) {
  const [name] = translation.name.split(":");
  const original = translation.form.elements[name];
  return translation.value && !isEdited(translation) && isEdited(original);
}

on("input", "form", (form) => {
  const warning = form.querySelector("[data-outdated]");
  if (!warning) return;
  const translations = [...form.querySelectorAll("[name*=':']")];
  warning.hidden = !translations.some(isOutdated);
});
