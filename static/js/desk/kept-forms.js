// A form that is sent only at the end of several pages keeps its fields for as long as the tab is open.

for (const form of document.querySelectorAll("form[data-kept]")) {
  const keyOf = (field) => `${form.action} ${field.name}`;
  for (const field of form.querySelectorAll("[name]")) {
    field.value = sessionStorage.getItem(keyOf(field)) ?? field.value;
  }
  form.addEventListener("input", ({ target }) => sessionStorage.setItem(keyOf(target), target.value));
}
