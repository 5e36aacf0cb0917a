// Every page works without this. It keeps the live parts fresh, and counts the time down.
"use strict";

const RETRY_S = 3;
const PATIENCE_MS = 15000;
// The server's clock decides, and this machine's may be wrong.
const skewS = Number(document.body.dataset.now) - Date.now() / 1000;

function secondsUntil(timer) {
  return Math.max(0, Math.ceil(Number(timer.dataset.until) - skewS - Date.now() / 1000));
}

function replace(part, html) {
  const focused = part.contains(document.activeElement) && document.activeElement.getAttribute("href");
  part.innerHTML = html;
  [...part.querySelectorAll("a")].find((link) => link.getAttribute("href") === focused)?.focus();
  const told = part.dataset.announce && part.querySelector(part.dataset.announce);
  if (told) document.getElementById("announcer").textContent = told.textContent;
  if (document.querySelector("[data-reload-at-start]") && !document.querySelector("[data-phase=before]")) {
    location.reload();
  }
  tick();
}

function keepFresh(part) {
  let known = part.innerHTML;
  let next;
  // A download has the grades of this moment, so the table should too.
  addEventListener("submit", (event) => event.submitter?.name === "download" && refresh());
  async function refresh() {
    let againS = RETRY_S;
    if (!document.hidden) {
      try {
        const reply = await fetch(part.dataset.live, {
          headers: { "X-Part": "1" }, redirect: "manual", signal: AbortSignal.timeout?.(PATIENCE_MS),
        });
        document.getElementById("offline").hidden = reply.status < 500;
        if (reply.status < 500) againS = reply.ok ? Number(reply.headers.get("X-Again")) : 0;
        if (reply.ok) {
          const fresh = document.createElement("template");
          fresh.innerHTML = await reply.text();
          if (fresh.innerHTML.trim() !== known.trim()) replace(part, (known = fresh.innerHTML));
        }
      } catch {
        document.getElementById("offline").hidden = false;
      }
    }
    schedule(againS);
  }
  function schedule(seconds) {
    // It asks again as the start or the end comes. Chance spreads a room's requests out.
    const timer = part.querySelector("[data-until]");
    const soonest = timer ? Math.min(seconds, secondsUntil(timer) + 1 + Math.random()) : seconds;
    clearTimeout(next);
    if (seconds) next = setTimeout(refresh, soonest * 1000);
  }
  schedule(Number(part.dataset.again));
}

function tick() {
  for (const timer of document.querySelectorAll("[data-until]")) {
    const left = secondsUntil(timer);
    const two = (number) => String(Math.floor(number)).padStart(2, "0");
    const days = left >= 86400 ? `${Math.floor(left / 86400)} d ` : "";
    timer.textContent = `${days}${two((left / 3600) % 24)}:${two((left / 60) % 60)}:${two(left % 60)}`;
  }
}

const FORM_BYTES_A_FILE = 150; // What a request needs for a file, beside its path and content.

function chosenFiles(form) {
  return [...form.elements.file.files, ...form.elements.folder.files];
}

function languagesFitting(form) {
  const endings = form.elements.language.dataset.endings.split(" ").map((each) => each.split(":"));
  const names = chosenFiles(form).map((file) => file.name.toLowerCase().replace(/\.txt$/, ""));
  return endings.filter(([, ending]) => names.some((name) => name.endsWith(ending))).map(([key]) => key);
}

// Files and a folder drop each other. Too much is refused here, before it is sent.
function watchFiles(form) {
  const { file, folder } = form.elements;
  for (const [input, other] of [[file, folder], [folder, file]]) {
    input.addEventListener("change", () => {
      if (input.files.length) drop(other);
      const size = [...input.files].reduce(
        (sum, each) => sum + each.size + each.webkitRelativePath.length + FORM_BYTES_A_FILE, 0);
      const fits = size < form.dataset.mostBytes && input.files.length <= form.dataset.mostFiles;
      input.setCustomValidity(fits ? "" : form.dataset.tooLarge);
      input.reportValidity();
    });
  }
}

function drop(input) {
  input.value = "";
  input.setCustomValidity("");
}

// The language that was last used may not be that of the chosen files. A zip shows none.
function followFiles(form) {
  const { language } = form.elements;
  form.addEventListener("change", ({ target }) => {
    if (!target.files?.length) return;
    const fitting = languagesFitting(form);
    const isKnown = fitting.length || /\.zip$/i.test(target.files[0].name);
    if (isKnown && !fitting.includes(language.value)) language.value = "";
  });
}

// Typing drops the chosen files, so those that are still there were given after the text.
function sendLastGiven(form) {
  const { text, file, folder, language, use } = form.elements;
  const isAsking = use instanceof RadioNodeList;
  function show() {
    const hasFiles = chosenFiles(form).length > 0;
    form.querySelector("[data-file-wins]").hidden = isAsking || !hasFiles || !text.value.trim();
    const note = form.querySelector("[data-held-note]");
    if (note) note.hidden = hasFiles || Boolean(text.value.trim());
  }
  // Not "input", which a browser also fires as it restores the form on Back.
  text.addEventListener("beforeinput", () => {
    language.value ||= languagesFitting(form)[0] ?? "";
    [file, folder].forEach(drop);
    if (isAsking) use.value = "text";
  });
  form.addEventListener("change", ({ target }) => {
    if (isAsking && target.files?.length) {
      use.value = "file";
      const names = [...target.files].map((each) => each.webkitRelativePath.split("/")[0] || each.name);
      form.querySelector("[data-held]").textContent = [...new Set(names)].join(", ");
    }
    show();
  });
  text.addEventListener("input", show);
  addEventListener("pageshow", show);
  form.addEventListener("submit", () => {
    if (!isAsking) use.value = chosenFiles(form).length ? "file" : "";
  });
}

// Choosing a language brings its starter code, unless the box has the student's own.
function offerStarters(form) {
  const { text, language, held_files: heldFiles } = form.elements;
  const folds = [...form.querySelectorAll("[data-starter]")];
  const codeOf = (fold) => fold?.querySelector("textarea").value ?? "";
  const show = () => folds.forEach((fold) => (fold.hidden = fold.dataset.starter !== language.value));
  language.addEventListener("change", () => {
    const isOwn = text.value.trim() && !folds.some((fold) => codeOf(fold).trim() === text.value.trim());
    if (folds.length && !isOwn && !heldFiles.value) {
      text.value = text.defaultValue = codeOf(folds.find((fold) => fold.dataset.starter === language.value));
    }
    show();
  });
  addEventListener("pageshow", show);
}

// The server carries a resent form out only once, but a second click would still slow the first.
function guardForms() {
  let sent = null;
  const justSent = () => sent && performance.now() < sent.until;
  addEventListener("pageshow", () => (sent = null));
  addEventListener("submit", (event) => {
    if (event.submitter?.name === "download") return;
    if (justSent() && sent.by === event.submitter) event.preventDefault();
    else sent = { by: event.submitter, until: performance.now() + PATIENCE_MS };
  });
  addEventListener("beforeunload", (event) => {
    const code = document.querySelector("#submit [name=text]");
    if (code && code.value !== code.defaultValue && !justSent()) event.preventDefault();
  });
}

// A list's box ticks its exercises, and is ticked while all of them are.
function tickTogether(list) {
  const boxes = [...list.form.querySelectorAll("[name=problems]")]
    .filter((box) => box.value.startsWith(`${list.value}:`));
  list.addEventListener("change", () => boxes.forEach((box) => (box.checked = list.checked)));
  for (const box of boxes) {
    box.addEventListener("change", () => (list.checked = boxes.every((each) => each.checked)));
  }
}

guardForms();
document.querySelectorAll("[name=lists]").forEach(tickTogether);
for (const form of document.querySelectorAll("#submit")) {
  watchFiles(form);
  if (form.elements.text) [followFiles, sendLastGiven, offerStarters].forEach((each) => each(form));
}
document.querySelectorAll("[data-live]").forEach(keepFresh);
document.querySelector("[name=policy]")?.addEventListener("input", () => {
  document.getElementById("unsaved").hidden = false;
});
for (const button of document.querySelectorAll("[data-print]")) {
  button.hidden = false;
  button.addEventListener("click", () => print());
}
tick();
setInterval(tick, 500);
