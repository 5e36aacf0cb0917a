// Counts what is waiting in the tab's title, and steps through the reveal without loading the page.
{
  const title = document.title;
  const count = () => {
    const waiting = document.querySelector("[data-waiting]")?.dataset.waiting;
    document.title = waiting ? `(${waiting}) ${title}` : title;
  };
  addEventListener("renewed", count);
  count();

  const stage = document.getElementById("reveal");
  const KEYS = { " ": "next", ArrowRight: "next", PageDown: "next", ArrowLeft: "prev", PageUp: "prev" };
  const calm = matchMedia("(prefers-reduced-motion: reduce)");
  let steps = Promise.resolve();

  async function step(direction) {
    const address = stage.querySelector(`[rel=${direction}]`)?.href;
    if (!address) return;
    const reply = await fetch(address, { headers: { "X-Part": "1" }, redirect: "manual" }).catch(() => null);
    document.getElementById("offline").hidden = Boolean(reply);
    if (!reply?.ok) return reply && location.assign(address);
    const html = await reply.text();
    const tops = new Map([...stage.querySelectorAll("tr[id]")].map((row) => [row.id, row.offsetTop]));
    stage.innerHTML = html;
    history.replaceState(null, "", address);
    for (const row of calm.matches ? [] : stage.querySelectorAll("tr[id]")) {
      const moved = tops.get(row.id) - row.offsetTop;
      if (moved) row.animate({ transform: [`translateY(${moved}px)`, "none"] }, { duration: 900, easing: "ease-in-out" });
    }
    stage.querySelector(".focus")?.scrollIntoView({ block: "center", behavior: calm.matches ? "auto" : "smooth" });
  }

  function take(event, direction) {
    if (!direction) return;
    event.preventDefault();
    steps = steps.then(() => step(direction));
  }

  if (stage) {
    addEventListener("keydown", (event) => event.altKey || event.target.matches("button") || take(event, KEYS[event.key]));
    stage.addEventListener("click", (event) => take(event, event.target.rel));
    stage.querySelector(".focus")?.scrollIntoView({ block: "center" });
  }
}
