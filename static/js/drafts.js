// Gets each change to an answer onto the server's disk, however long that takes, and never says "Saved" before.
"use strict";

Anno.drafts = (() => {
  const STORE = `anno:${location.pathname}`;
  const RETRY = 1000;
  const writer = Math.random().toString(36).slice(2, 12).padEnd(4, "0");
  let serial = 0;
  let sending = false;
  let timer = null;
  // The change that the server does not have yet: where it goes, the answer, and the edits that led to it.
  let pending = null;

  function keep(value) {
    pending = value;
    try {
      if (value) localStorage.setItem(STORE, JSON.stringify(value));
      else localStorage.removeItem(STORE);
    } catch (_storageIsOff) { /* It is still held for as long as the page is open. */ }
  }

  function edited(answer, edit) {
    const result = { row: [...answer.row], years: { ...answer.years }, bid: answer.bid, choices: { ...answer.choices } };
    if ("bid" in edit) result.bid = edit.bid;
    else if ("choice" in edit) result.choices[edit.choice] = edit.value;
    else if (edit.year) result.years[edit.card] = edit.year;
    else if ("year" in edit) delete result.years[edit.card];
    else {
      result.row = result.row.filter((card) => card !== edit.card && !(edit.instead || []).includes(card));
      const place = result.row.indexOf(edit.before);
      if (!edit.out) result.row.splice(place < 0 ? result.row.length : place, 0, edit.card);
    }
    return result;
  }

  async function post({ url, round, slot, seat, answer, done, version, edits, by, count }) {
    const touched = edits.filter((edit) => "card" in edit).map((edit) => edit.card);
    const abort = new AbortController();
    const timeout = setTimeout(() => abort.abort(), 6000);
    try {
      const reply = await fetch(url, {
        method: "POST",
        headers: { "Content-Type": "application/json", "X-CSRFToken": Anno.csrf },
        body: JSON.stringify({ round, slot, seat, answer, done, version, edited: touched, writer: by, serial: count }),
        signal: abort.signal,
      });
      const body = [200, 409].includes(reply.status) ? await reply.json() : await reply.text();
      return { status: reply.status, body, ours: (reply.headers.get("Content-Type") || "").startsWith("text/plain") };
    } catch (_noConnection) {
      return { status: 0 };
    } finally {
      clearTimeout(timeout);
    }
  }

  async function send() {
    clearTimeout(timer);
    if (sending || !pending) return;
    sending = true;
    const sent = pending;
    const { status, body, ours } = await post(sent);
    sending = false;
    const same = pending.key === sent.key;
    if (status === 200) {
      if (pending === sent) keep(null);
      else if (same) keep({ ...pending, version: body.version, edits: pending.edits.slice(sent.edits.length) });
      Anno.sheet.saved(sent.key, body.version);
    } else if (status === 409) {
      // A teammate was quicker. Make the same edits on top of theirs, so that neither is lost.
      if (same) keep({ ...pending, version: body.version, answer: pending.edits.reduce(edited, body.answer) });
    } else if (ours && status < 500) {
      if (same) keep(null);
      Anno.notice(body);
      Anno.sheet.refused();
    } else {
      if (ours) Anno.notice(body);
      Anno.sheet.status("unsaved");
      timer = setTimeout(send, RETRY);
      return;
    }
    send();
  }

  try {
    pending = JSON.parse(localStorage.getItem(STORE));
  } catch (_storageIsOff) { /* There is nothing to pick up. */ }
  addEventListener("online", send);
  document.addEventListener("visibilitychange", send);

  return {
    edited, send,
    pending: (key) => (pending && pending.key === key ? pending : null),

    save(place, answer, edit, done, delay = 0) {
      const earlier = this.pending(place.key);
      const edits = [...(earlier ? earlier.edits : []), ...(edit ? [edit] : [])];
      // A change from before a reload goes on under its old page's name, so that it cannot overtake itself.
      const [by, count] = earlier && earlier.by !== writer ? [earlier.by, earlier.count + 1] : [writer, ++serial];
      if (earlier) answer = edit ? edited(earlier.answer, edit) : earlier.answer;
      keep({ ...place, version: earlier ? earlier.version : place.version, answer, edits, done, by, count });
      clearTimeout(timer);
      timer = setTimeout(send, delay);
    },
  };
})();
