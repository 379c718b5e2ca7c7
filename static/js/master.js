// The game master's keys, and fitting the table to the wall.
"use strict";

(() => {
  const { root } = Anno.screen;
  const [SMALLEST, LARGEST] = [0.3, 1.25];
  const PATIENCE = 60000;

  // A docked panel lies below the stage and not over it, so the cards and the join code stay in view.
  function makeRoom(stage) {
    const panel = root.querySelector(".docked[open] > div");
    stage.style.marginBottom = "";
    if (!panel) return;
    const covered = stage.getBoundingClientRect().bottom - panel.getBoundingClientRect().top;
    stage.style.marginBottom = `${Math.max(covered, 0)}px`;
  }

  // The largest size at which nothing is cut off and no word of a title is broken.
  function fit() {
    const stage = root.querySelector("[data-fit]");
    if (!stage) return;
    makeRoom(stage);
    const table = stage.firstElementChild;
    const titles = [...table.querySelectorAll(".card .title, .card .year")];
    const fits = (size) => {
      stage.style.setProperty("--fit", size);
      const whole = size <= 0.8 || titles.every((title) => title.scrollWidth <= title.clientWidth);
      return whole && table.offsetHeight <= stage.clientHeight;
    };
    stage.classList.add("measuring");
    let [low, high] = [SMALLEST, LARGEST];
    if (fits(high)) low = high;
    while (high - low > 0.02) {
      const middle = (low + high) / 2;
      if (fits(middle)) low = middle;
      else high = middle;
    }
    stage.style.setProperty("--fit", low);
    stage.classList.remove("measuring");
  }

  function drawn() {
    fit();
    // Where text cannot be masked by a style, a password field does it.
    if (!CSS.supports("-webkit-text-security", "disc")) root.querySelectorAll(".masked").forEach((input) => { input.type = "password"; });
  }

  function fullScreen() {
    const page = document.documentElement;
    if (document.fullscreenElement || document.webkitFullscreenElement) (document.exitFullscreen || document.webkitExitFullscreen).call(document);
    else (page.requestFullscreen || page.webkitRequestFullscreen).call(page);
  }

  document.addEventListener("keydown", (event) => {
    const { key, target } = event;
    if (event.defaultPrevented || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
    const typing = target.matches("input, select, textarea");
    const activates = key === " " && target.matches("button, a, summary");
    if (key === "PageDown" || (!typing && !activates && (key === " " || key === "ArrowRight"))) {
      event.preventDefault();
      const next = document.getElementById("next");
      if (next) next.click();
    } else if (!typing && key.toLowerCase() === "f") fullScreen();
  });
  Anno.on("click", "[data-full-screen]", fullScreen);
  // After a click or a touch, Space must go back to meaning Next. Not at once: htmx still has to read the button.
  Anno.on("click", "button, summary, .handle", (control, { detail }) => { if (detail) setTimeout(() => control.blur()); });
  Anno.on("change", ".up-next select", (select) => select.blur());

  Anno.on("toggle", ".docked", fit, true);

  setTimeout(() => {
    const help = root.querySelector("[data-opens-itself]");
    if (help && !root.querySelector(".panel[open]")) help.open = true;
  }, PATIENCE);

  document.addEventListener("anno:drawn", drawn);
  document.addEventListener("htmx:afterRequest", ({ target }) => { if (target.closest(".docked")) setTimeout(drawn); });
  addEventListener("resize", fit);
  document.fonts.addEventListener("loadingdone", fit);
  drawn();
})();
