// Shows a refusal where the person is looking: beside its field, or else in the notice at the top.

const NOTICE_TIME = 7000;
const notice = document.getElementById("notice");
let timer = null;

export function notify(text) {
  notice.textContent = text;
  clearTimeout(timer);
  timer = setTimeout(() => notice.replaceChildren(), NOTICE_TIME);
}

export function refusalSaying(text) {
  const refusal = document.createElement("p");
  refusal.className = "error";
  refusal.textContent = text;
  refusal.setAttribute("role", "alert");
  refusal.dataset.refusal = "";
  return refusal;
}

export function clearRefusals(form) {
  for (const refusal of form.querySelectorAll("[data-refusal]")) refusal.remove();
  for (const field of form.querySelectorAll("[aria-invalid]")) field.removeAttribute("aria-invalid");
}

export function refuse(source, text, fieldName) {
  const isFormInView = source.tagName === "FORM" && !source.closest("details:not([open])");
  if (!isFormInView) return notify(text);
  const field = fieldName ? source.querySelector(`[name="${fieldName}"]`) : null;
  const holder = field?.closest(".field") || source;
  holder.append(refusalSaying(text));
  field?.setAttribute("aria-invalid", "true");
  field?.focus();
}

// A notice that came with the page goes after the same time.
notify(notice.textContent);
