// Counts the time down.
{
  // The server's clock decides, and this machine's may be wrong.
  const skewS = Number(document.body.dataset.now) - Date.now() / 1000;
  const two = (number) => String(Math.floor(number)).padStart(2, "0");

  grader.nowS = () => Date.now() / 1000 + skewS;
  grader.secondsUntil = (timer) => Math.max(0, Math.ceil(Number(timer.dataset.until) - grader.nowS()));

  function tick() {
    for (const timer of document.querySelectorAll("[data-until]")) {
      const left = grader.secondsUntil(timer);
      const days = left >= 86400 ? `${Math.floor(left / 86400)} d ` : "";
      const text = `${days}${two((left / 3600) % 24)}:${two((left / 60) % 60)}:${two(left % 60)}`;
      if (timer.textContent !== text) timer.textContent = text;
    }
  }

  tick();
  setInterval(tick, 500);
  addEventListener("renewed", tick);
}
