// Keeps each [data-live] part fresh. Its address gives the part alone, and X-Again says when to ask
// again. A part fires "renewed" when it has changed, and "refused" if it may no longer be read.
// With a permit in X-Hold it asks again at once, and the server answers when there is news.
// A hidden tab renews only a [data-in-background] part, and seldom.
{
  const RETRY_S = 3, HIDDEN_S = 20, BETWEEN_HOLDS_S = 0.2;
  const parts = new WeakMap();

  function show(part, html) {
    grader.morph(part, html);
    const told = part.dataset.announce && part.querySelector(part.dataset.announce)?.textContent;
    const announcer = document.getElementById("announcer");
    if (told && announcer.textContent !== told) announcer.textContent = told;
    if (document.querySelector("[data-reload-at-start]") && !document.querySelector("[data-phase=before]")) {
      location.reload();
    }
    part.dispatchEvent(new Event("renewed", { bubbles: true }));
  }

  function keepFresh(part) {
    let known, next, isStalled, asking, isHeld, turns = 0;
    async function renew(hold = "") {
      const turn = ++turns, address = part.dataset.live, offline = document.getElementById("offline");
      let againS = RETRY_S, nextHold = "";
      clearTimeout(next);
      isHeld = Boolean(hold);
      asking?.abort(); // A browser has few connections, and a held request would keep one.
      if (!address || (isStalled = document.hidden && !("inBackground" in part.dataset))) return;
      const request = (asking = new AbortController());
      const patience = setTimeout(() => request.abort(), grader.patienceMs * (hold ? 2 : 1));
      try {
        const reply = await fetch(address, {
          headers: { "X-Part": "1", ...(hold && { "X-Hold": hold }) }, redirect: "manual", signal: request.signal,
        });
        const html = reply.ok && (await reply.text());
        if (turn !== turns) return; // A later request has overtaken it.
        offline.hidden = reply.status < 500;
        isStalled = !reply.ok || document.hidden; // As when signed out, which another tab may mend.
        if (!reply.ok && reply.status < 500) part.dispatchEvent(new Event("refused", { bubbles: true }));
        if (reply.status < 500) againS = reply.ok ? Number(reply.headers.get("X-Again")) : 0;
        if (reply.ok && !document.hidden) nextHold = reply.headers.get("X-Hold");
        if (reply.ok && (known !== address + html || !part.hasChildNodes())) show(part, html);
        if (reply.ok) known = address + html;
      } catch {
        if (turn !== turns) return;
        offline.hidden = false;
      } finally {
        clearTimeout(patience);
      }
      if (turn !== turns) return;
      isHeld = false;
      if (nextHold) next = setTimeout(renew, hold ? BETWEEN_HOLDS_S * 1000 : 0, nextHold);
      else schedule(againS && document.hidden ? Math.max(againS, HIDDEN_S) : againS);
    }
    function schedule(seconds) {
      // It asks again as the start or the end comes. Chance spreads a room's requests out.
      const timer = part.querySelector("[data-until]");
      const soonest = timer ? Math.min(seconds, grader.secondsUntil(timer) + 1 + Math.random()) : seconds;
      if (seconds) next = setTimeout(renew, soonest * 1000);
    }
    // A download has the grades of this moment, so the table should too.
    addEventListener("submit", (event) => event.submitter?.name === "download" && renew());
    for (const back of ["visibilitychange", "focus"]) addEventListener(back, () => isStalled && renew());
    // Held requests of six tabs would take all the browser's connections, and keep Submit waiting.
    addEventListener("visibilitychange", () => document.hidden && isHeld && renew());
    parts.set(part, renew);
    if (part.dataset.hold) next = setTimeout(renew, 0, part.dataset.hold);
    else schedule(Number(part.dataset.again));
  }

  grader.renew = (part) => parts.get(part)();
  document.querySelectorAll("[data-live]").forEach(keepFresh);
}
