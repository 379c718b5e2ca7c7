// Owns the stream, its heartbeat and its retries, and polls where a proxy holds the stream back.
"use strict";

(() => {
  const { root, show, setClock } = Anno.screen;
  const query = `?ticket=${encodeURIComponent(root.dataset.ticket)}`;
  const banner = document.getElementById("connection");
  // The server greets a stream at once and then beats every five seconds. iOS ends a stream without an error.
  const [GREETING, SILENCE, POLL, LOST] = [2500, 12000, 1000, 2500];
  let source = null;
  let streaming = false;
  let heard = Date.now();
  let opened = 0;
  let troubleSince = 0;
  let polling = false;

  function connected() {
    troubleSince = 0;
    if (!unsent) banner.textContent = "";
  }

  function close() {
    if (source) source.close();
    source = null;
    streaming = false;
  }

  function leave() {
    close();
    document.removeEventListener("visibilitychange", wake);
    clearInterval(watchdog);
    location.reload();
  }

  function open() {
    close();
    opened = Date.now();
    source = new EventSource(`stream${query}`);
    const listen = (name, handle) => source.addEventListener(name, ({ data }) => {
      [streaming, heard] = [true, Date.now()];
      connected();
      handle(data);
    });
    listen("view", show);
    listen("beat", (seconds) => setClock(Number(seconds)));
    listen("gone", leave);
    source.onerror = close;
  }

  async function poll() {
    polling = true;
    const abort = new AbortController();
    const timeout = setTimeout(() => abort.abort(), 4000);
    troubleSince = troubleSince || Date.now();
    try {
      const reply = await fetch(`screen${query}`, { signal: abort.signal });
      const html = await reply.text();
      if (reply.status === 410) return leave();
      // A wifi's sign-in page answers 200 too, but has no clock of Anno's.
      if (!reply.headers.get("X-Clock")) return;
      connected();
      setClock(Number(reply.headers.get("X-Clock")));
      if (!streaming) show(html);
    } catch (_noConnection) {
      // The banner says so if it lasts.
    } finally {
      clearTimeout(timeout);
      polling = false;
    }
  }

  function check() {
    if (document.hidden) return;
    const now = Date.now();
    if (streaming && now - heard > SILENCE) close();
    if (!source || (!streaming && now - opened > 30000)) {
      open();
      if (!polling) poll();
    } else if (!streaming && now - opened > GREETING && !polling) poll();
    if (troubleSince && now - troubleSince > LOST) banner.textContent = banner.dataset.lost;
  }

  // A hidden tab lets go of its stream, since a browser allows six to a host.
  function wake() {
    if (document.hidden) close();
    else open();
  }

  // A move names its revision, so sending it again is harmless.
  let unsent = null;
  Anno.retried = (request, xhr) => {
    if (!request.elt.matches("[data-move]") || (xhr.status && xhr.status < 502)) return false;
    const body = new URLSearchParams([...request.formData]);
    const attempt = unsent = async () => {
      const headers = { ...request.headers, "Content-Type": "application/x-www-form-urlencoded" };
      const reply = await fetch(request.path, { method: "POST", headers, body }).catch(() => null);
      if (!reply || reply.status >= 502) return setTimeout(attempt, POLL);
      unsent = null;
      connected();
      if (!reply.ok && !reply.headers.get("X-Quiet")) Anno.notice(await reply.text());
    };
    banner.textContent = xhr.status === 503 && xhr.responseText.length < 300 ? xhr.responseText : banner.dataset.lost;
    setTimeout(attempt, POLL);
    return true;
  };

  htmx.config.timeout = 8000;
  const watchdog = setInterval(check, POLL);
  document.addEventListener("visibilitychange", wake);
  addEventListener("online", wake);
  addEventListener("offline", close);
  addEventListener("pagehide", close);
  addEventListener("pageshow", wake);
})();
