// A panel closes at a tap outside it, at Escape, or once it has been used.

document.addEventListener("click", ({ target }) => {
  for (const panel of document.querySelectorAll(".panel[open]")) {
    const isUsed = target.closest(".closes, .menu > div button");
    if (isUsed || !panel.contains(target)) panel.open = false;
  }
});

document.addEventListener("keydown", ({ key }) => {
  if (key !== "Escape") return;
  const panel = document.querySelector(".panel[open]");
  if (!panel) return;
  panel.open = false;
  panel.querySelector("summary").focus();
});
