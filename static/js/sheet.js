// The answer sheet: sorting by dragging, tapping or keyboard, and typing years.
"use strict";

Anno.sheet = (() => {
  const { root } = Anno.screen;
  const TYPING = 200;
  const sheet = () => root.querySelector("#sheet");
  const all = (selector) => [...root.querySelectorAll(`#sheet ${selector}`)];
  const cardOf = (element) => Number(element.closest("[data-card]").dataset.card);
  const choiceOf = (input) => Number(input.closest("[data-choice]").dataset.choice);
  // The question on the screen, and the version of its draft that the screen shows.
  let place = null;
  let picked = null;
  let dragging = false;

  function placeIn(view) {
    const draft = view.querySelector("#draft");
    if (!draft || !view.querySelector("#sheet")) return null;
    const { url, round, slot, seat, version } = draft.dataset;
    return {
      key: [round, slot, seat].join("/"), url, slot, round: Number(round), seat: Number(seat), version: Number(version),
      revision: view.querySelector("#frame").dataset.revision, local: "local" in draft.dataset,
    };
  }

  function status(state) {
    if (state !== "unsaved" && root.querySelector("#sheet .invalid")) state = "invalid";
    if (state) document.body.dataset.save = state;
    else delete document.body.dataset.save;
  }

  function yearIn(entry) {
    const [digits, era] = entry.querySelectorAll("input");
    const text = digits.value.normalize("NFKC").trim();
    if (!text) return null;
    const year = /^[-−]?\d{1,6}$/.test(text) ? Number(text.replace(/\D/, "")) * (era.checked || /^\D/.test(text) ? -1 : 1) : 0;
    return year && year <= 2200 ? year : NaN;
  }

  function read() {
    const bid = all('[name="bid"]:checked')[0];
    const years = all("[data-year]").map((entry) => [entry.dataset.year, yearIn(entry)]).filter(([, year]) => year);
    const choices = all("[data-choice] :checked").map((input) => [choiceOf(input), Number(input.value)]);
    return {
      row: all("[data-row] > [data-card]").map(cardOf),
      years: Object.fromEntries(years),
      bid: bid ? Number(bid.value) : null,
      choices: Object.fromEntries(choices),
    };
  }

  function fill({ row, years, bid, choices = {} }) {
    const focused = document.activeElement;
    const cards = new Map(all("[data-card]").map((card) => [cardOf(card), card]));
    row.filter((card) => cards.has(card)).forEach((card) => root.querySelector("#last-gap").before(cards.get(card)));
    all("[data-row] > .from-hand").filter((card) => !row.includes(cardOf(card))).forEach((card) => all("[data-hand]")[0].append(card));
    all("[data-year]").forEach((entry) => {
      const year = years[entry.dataset.year];
      const [digits, era] = entry.querySelectorAll("input");
      if (year && year !== yearIn(entry)) [digits.value, era.checked] = [Math.abs(year), year < 0];
    });
    all('[name="bid"]').forEach((input) => { input.checked = Number(input.value) === bid; });
    all("[data-choice] input").forEach((input) => { input.checked = Number(input.value) === choices[choiceOf(input)]; });
    if (focused !== document.activeElement) focused.focus({ preventScroll: true });
  }

  function save(edit, done = false, delay = 0) {
    if (place.local) return;
    Anno.drafts.save(place, read(), edit, done, delay);
    status(document.body.dataset.save === "unsaved" ? "unsaved" : "saving");
  }

  function pick(card) {
    const anchor = card || picked;
    const top = anchor && anchor.getBoundingClientRect().top;
    picked = card;
    if (!sheet()) return;
    sheet().classList.toggle("picking", Boolean(card));
    all(".handle").forEach((handle) => handle.setAttribute("aria-pressed", handle.parentNode === card));
    all(".gap").forEach((gap) => gap.classList.toggle("own", Boolean(card) && [card, card.nextElementSibling].includes(gap.parentNode)));
    // The gaps open around the card, which stays under the finger.
    // From the hand, the way leads to the row.
    if (card && card.closest("[data-hand]")) all("[data-row]")[0].scrollIntoView({ block: "nearest" });
    else if (anchor && anchor.isConnected) scrollBy(0, anchor.getBoundingClientRect().top - top);
  }

  // Puts a card before another, or last if there is none. Only one card from the hand can lie in the row.
  function move(card, before, out = false) {
    const instead = card.matches(".from-hand") ? all(".from-hand").map(cardOf) : [];
    const edit = { card: cardOf(card), before: before && before.dataset.card ? cardOf(before) : null, instead, out };
    if (instead.includes(edit.before)) edit.before = (({ row }) => row[row.indexOf(edit.before) + 1] ?? null)(read());
    const answer = Anno.drafts.edited(read(), edit);
    Anno.screen.slide(() => {
      pick(null);
      fill(answer);
    });
    save(edit);
    document.dispatchEvent(new Event("anno:drawn"));
    const moved = sheet().dataset.moved.replace("{places}", answer.row.length);
    if (!out) Anno.screen.announce(moved.replace("{place}", answer.row.indexOf(edit.card) + 1));
  }

  function makeSortable(list) {
    if (Sortable.get(list)) return;
    Sortable.create(list, {
      group: { name: "cards", put: (_to, _from, card) => list.matches("[data-row]") || card.matches(".from-hand") },
      sort: list.matches("[data-row]"), draggable: ".place", handle: ".handle", animation: 150,
      forceFallback: true, fallbackTolerance: 6, delayOnTouchOnly: true, touchStartThreshold: 8,
      onChoose() { dragging = true; },
      onUnchoose() { setTimeout(() => { dragging = false; Anno.screen.redraw(); }); },
      onEnd({ item, to }) {
        if (!sheet() || !item.isConnected) return;
        const next = item.nextElementSibling;
        move(item, next && next.dataset.card ? next : null, to.matches("[data-hand]"));
      },
    });
  }

  // On a page that scrolls, a swipe over a card's text scrolls it, and a short press or either end of the card drags.
  Anno.on("pointerdown", "#sheet .handle", (handle, { clientX }) => {
    const { left, right } = handle.getBoundingClientRect();
    const scrolls = sheet().getBoundingClientRect().height > innerHeight - 170;
    const waits = scrolls && clientX > left + 56 && clientX < right - 56;
    Sortable.get(handle.closest(".row")).option("delay", waits ? 160 : 0);
  }, true);

  function toggle(card) {
    pick(picked === card ? null : card);
    if (!picked) Anno.screen.redraw();
  }

  Anno.on("click", "#sheet .handle", (handle) => toggle(handle.parentNode));
  Anno.on("click", "#sheet [data-gap]", (gap, { detail }) => {
    const card = picked;
    if (!card) return;
    move(card, gap.parentNode);
    if (!detail) card.querySelector(".handle").focus();
  });
  Anno.on("keydown", "#sheet .handle", (handle, event) => {
    const card = handle.parentNode;
    const step = { ArrowUp: -1, ArrowLeft: -1, ArrowDown: 1, ArrowRight: 1 }[event.key];
    const row = all("[data-row] > [data-card]");
    const at = row.indexOf(card);
    if (event.key === "Enter" || event.key === " ") toggle(card);
    else if (event.key === "Escape" && picked) toggle(picked);
    else if (!step) return;
    else if (at < 0) move(card, step < 0 ? null : row[0]);
    else if (row[at + step]) move(card, row[step < 0 ? at - 1 : at + 2]);
    event.preventDefault();
    handle.scrollIntoView({ block: "nearest" });
  });

  Anno.on("input", "#sheet [data-year]", (entry) => {
    const year = yearIn(entry);
    const digits = entry.querySelector("input");
    entry.classList.toggle("invalid", Number.isNaN(year));
    // What the server cannot hold, or would write differently, must outlive the next view.
    if (year && digits.value === String(Math.abs(year))) delete entry.dataset.kept;
    else entry.dataset.kept = place.key;
    save({ card: Number(entry.dataset.year), year: year || null }, false, TYPING);
  });
  // A year that was rubbed out stays empty while it is being retyped. Left empty, it follows the votes or a teammate.
  Anno.on("focusout", "#sheet [data-year][data-kept]", (entry) => {
    const [digits, era] = entry.querySelectorAll("input");
    if (digits.value || era.checked) return;
    delete entry.dataset.kept;
    setTimeout(Anno.screen.redraw);
  });
  Anno.on("keydown", "#sheet [data-year] > span > input", (input, { key }) => {
    const next = input.closest("[data-year]").nextElementSibling;
    const button = root.querySelector("[data-with-answer]");
    if (key !== "Enter") return;
    if (next) next.querySelector("input").focus();
    else if (button) button.click();
    else input.blur();
  });
  Anno.on("change", '#sheet [name="bid"]', (input) => {
    delete document.body.dataset.needsBid;
    save({ bid: Number(input.value) });
  });
  Anno.on("change", "#sheet [data-choice] input", (input) => save({ choice: choiceOf(input), value: Number(input.value) }));
  Anno.on("click", "[data-done]", (button) => {
    const bids = all(".bids")[0];
    const needsBid = Boolean(bids) && read().bid === null;
    save(null, !needsBid && button.getAttribute("aria-pressed") !== "true");
    if (!needsBid) return;
    document.body.dataset.needsBid = "";
    bids.scrollIntoView({ block: "center" });
  });
  document.addEventListener("htmx:configRequest", ({ detail }) => {
    if (detail.elt.matches("[data-with-answer]")) detail.parameters.answer = JSON.stringify(read());
  });
  // A move that closes answers waits for this screen's own last change.
  document.addEventListener("htmx:confirm", (event) => {
    const unsaved = () => place && Anno.drafts.pending(place.key);
    if (!event.target.matches("[data-move]") || !unsaved()) return;
    event.preventDefault();
    const { revision } = place;
    Anno.drafts.send();
    (function wait() {
      if (unsaved()) setTimeout(wait, 30);
      else if (place && place.revision === revision) event.detail.issueRequest(false);
    })();
  });

  let held = false;

  const self = {
    status,
    key: () => (place ? place.key : ""),

    // Whether the sheet on the screen is ahead of the one in this view, or in someone's hands.
    holds(view) {
      const incoming = placeIn(view);
      const same = Boolean(place && incoming) && incoming.key === place.key;
      const behind = same && incoming.version < place.version && incoming.revision === place.revision;
      held = same && Boolean(behind || dragging || picked || place.local || Anno.drafts.pending(place.key));
      if (!same) all("[data-kept]").forEach((entry) => delete entry.dataset.kept);
      return held;
    },

    adopt() {
      const incoming = placeIn(root);
      place = held ? { ...place, revision: incoming.revision } : incoming;
      if (held) return;
      picked = null;
      if (!all(".bids").length || read().bid) delete document.body.dataset.needsBid;
      const pending = place && Anno.drafts.pending(place.key);
      if (pending) fill(pending.answer);
      status(pending ? "saving" : null);
      all("[data-row], [data-hand]").forEach(makeSortable);
    },

    // New cards start at the end of the timeline, which on a phone may be far down the page.
    showNewCards() {
      const cards = document.body.matches(".console") ? [] : all(".on-timeline .handle");
      [cards[cards.length - 1], cards[0]].forEach((card) => card && card.scrollIntoView({ block: "nearest" }));
    },

    saved(key, version) {
      if (!place || place.key !== key) return;
      place.version = version;
      const pending = Anno.drafts.pending(key);
      status(pending ? "saving" : "saved");
      if (!pending) Anno.screen.redraw();
    },

    refused() {
      status(null);
      Anno.screen.redraw();
    },
  };
  self.adopt();
  self.showNewCards();
  Anno.drafts.send();
  return self;
})();
