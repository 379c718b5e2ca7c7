// Puts a new view on the screen without disturbing the person at it, and makes the reveal move.
"use strict";

Anno.screen = (() => {
  const root = document.getElementById("screen");
  const still = matchMedia("(prefers-reduced-motion: reduce)");
  let latest = null;
  let announced = "";
  let clockOffset = 0;

  // Things that belong to the person, not to the server: what is open, and what they typed outside the answer sheet.
  function mayUpdate(name, element) {
    if (["open", "aria-invalid", "data-typed"].includes(name)) return false;
    if (name === "style") return !element.matches("[data-fit]");
    // The value of an option or a box is not typed: it says what the label stands for, and must follow it.
    if (name === "value" && element.matches('option, [type="checkbox"], [type="radio"], [type="hidden"]')) return true;
    const typed = ["value", "checked", "selected"].includes(name) && element.matches("input, select, option");
    return !typed || Boolean(element.closest("#sheet"));
  }

  // A box stays as the person left it, until the server itself changes its mind.
  function followTick(box, fresh) {
    if (box.type !== "checkbox" || box.defaultChecked === fresh.defaultChecked) return;
    box.defaultChecked = fresh.defaultChecked;
    box.checked = fresh.defaultChecked;
  }

  // A phone's hints stay at the top of its screen, and a new one comes into view among them.
  function showNewHint(known) {
    const hint = [...root.querySelectorAll(".hints .hint")].find((one) => !known.includes(one.textContent));
    if (hint) hint.parentNode.scrollTop = hint.offsetTop;
  }

  function slide(change) {
    const cards = () => [...root.querySelectorAll("[data-slides]")];
    const before = new Map(cards().map((card) => [card.id, card.getBoundingClientRect()]));
    change();
    if (still.matches) return;
    for (const card of cards()) {
      const from = before.get(card.id);
      const to = card.getBoundingClientRect();
      if (!from || Math.abs(from.left - to.left) + Math.abs(from.top - to.top) < 4) continue;
      // A card that has just turned shows its date first, and then goes to its place.
      const revealing = Boolean(root.querySelector(".focus"));
      card.animate(
        [{ transform: `translate(${from.left - to.left}px, ${from.top - to.top}px)` }, { transform: "none" }],
        { duration: revealing ? 550 : 200, delay: revealing ? 450 : 0, easing: "ease-in-out", fill: "backwards" },
      );
    }
  }

  function countUp(number) {
    const text = number.textContent;
    const target = number.dataset.count;
    const started = performance.now();
    (function step() {
      const part = Math.min((performance.now() - started) / 600, 1);
      if (number.dataset.count !== target) return;
      number.textContent = text.replace(/\d+/, Math.round(Math.abs(target) * part));
      if (part < 1) requestAnimationFrame(step);
    })();
  }

  function secondsLeft() {
    const clock = root.querySelector("[data-deadline]");
    return clock ? Math.max(0, Math.ceil(clock.dataset.deadline - Date.now() / 1000 - clockOffset)) : Infinity;
  }

  function tick() {
    const clock = root.querySelector("[data-deadline]");
    if (!clock) return;
    const left = secondsLeft();
    clock.textContent = `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}`;
    clock.parentNode.classList.toggle("closing", left <= 10);
  }

  function announce(text) {
    document.getElementById("announcer").textContent = text;
  }

  function spoken() {
    return [...root.querySelectorAll("[data-announce]")].map((part) => part.textContent.trim()).join(" ");
  }

  function redraw() {
    if (latest === null) return;
    const template = document.createElement("template");
    template.innerHTML = latest;
    const held = Anno.sheet.holds(template.content);
    const counted = new Map([...root.querySelectorAll("[data-count]")].map((number) => [number, number.dataset.count]));
    const question = Anno.sheet.key();
    const hadFocus = root.contains(document.activeElement);
    const hints = [...root.querySelectorAll(".hints .hint")].map((hint) => hint.textContent);
    const stays = (old) => (held && old.id === "sheet") || (old.dataset && (old.dataset.kept === question || "own" in old.dataset));
    document.dispatchEvent(new Event("anno:drawing"));
    if (held) {
      // Its ids would have the morph take cards out of the sheet that is being held.
      template.content.getElementById("sheet").replaceWith(root.querySelector("#sheet").cloneNode(true));
    }
    slide(() => {
      Idiomorph.morph(root, [...template.content.children], {
        morphStyle: "innerHTML",
        callbacks: {
          beforeNodeMorphed(old, fresh) {
            if (stays(old)) return false;
            followTick(old, fresh);
            return true;
          },
          beforeNodeRemoved: (old) => !(old.dataset && "refusal" in old.dataset),
          beforeAttributeUpdated: mayUpdate,
        },
      });
      htmx.process(root);
      Anno.sheet.adopt();
      tick();
      document.dispatchEvent(new Event("anno:drawn"));
    });
    if (Anno.sheet.key() !== question && !Anno.sheet.key() !== !question) scrollTo(0, 0);
    if (Anno.sheet.key() !== question) Anno.sheet.showNewCards();
    showNewHint(hints);
    if (hadFocus && !root.contains(document.activeElement)) root.focus({ preventScroll: true });
    root.querySelectorAll("[data-count]").forEach((number) => {
      if (!still.matches && counted.get(number) !== number.dataset.count) countUp(number);
    });
    if (spoken() !== announced) announce(announced = spoken());
  }

  root.tabIndex = -1;
  root.style.outline = "none";
  announced = spoken();
  setInterval(tick, 250);
  tick();

  return {
    root, redraw, slide, announce, secondsLeft,
    show(html) {
      if (html === latest) return;
      latest = html;
      redraw();
    },
    setClock(serverSeconds) { clockOffset = serverSeconds - Date.now() / 1000; },
  };
})();
