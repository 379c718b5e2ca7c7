// Says that saving will remove a translation, as soon as the text that it translates is changed.
"use strict";

Anno.on("input", "form", (form) => {
  const warning = form.querySelector("[data-outdated]");
  if (!warning) return;
  const isEdited = (field) => field.value.trim() !== field.defaultValue.trim();
  const translations = [...form.querySelectorAll("[name*=':']")];
  warning.hidden = !translations.some((field) => {
    const original = form.elements[field.name.split(":")[0]];
    return field.value && !isEdited(field) && isEdited(original);
  });
});
