// Small helps in forms.
{
  // The server carries a resent form out only once, but a second click would still slow the first.
  let sent = null;
  addEventListener("pageshow", () => (sent = null));
  addEventListener("submit", (event) => {
    if (event.defaultPrevented || event.submitter?.name === "download") return;
    if (sent && performance.now() < sent.until && sent.by === event.submitter) event.preventDefault();
    else sent = { by: event.submitter, until: performance.now() + grader.patienceMs };
  });

  // A list's box ticks its exercises, and is ticked while all of them are.
  for (const list of document.querySelectorAll("[name=lists]")) {
    const boxes = [...list.form.querySelectorAll("[name=problems]")]
      .filter((box) => box.value.startsWith(`${list.value}:`));
    list.addEventListener("change", () => boxes.forEach((box) => (box.checked = list.checked)));
    for (const box of boxes) {
      box.addEventListener("change", () => (list.checked = boxes.every((each) => each.checked)));
    }
  }

  document.querySelector("[name=policy]")?.addEventListener("input", () => {
    document.getElementById("unsaved").hidden = false;
  });
  for (const button of document.querySelectorAll("[data-print]")) {
    button.hidden = false;
    button.addEventListener("click", () => print());
  }
}
