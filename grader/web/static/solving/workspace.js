// Puts a problem's page together: the editor's tabs, their drafts, sending, and the result.
function startWorkspace(root) {
  const form = root.querySelector("#submit"), start = JSON.parse(root.querySelector("[data-start]").textContent);
  const { text, input, language } = form.elements, editor = text && grader.editorOf(text);
  if (text && !editor) return;
  const connection = new Connection(form, root.dataset.draft, start.slot);
  const tabs = editor && new FileTabs(form, editor, start), result = new ResultPane(root, tabs);
  const codes = editor && new Codes(tabs, language, start);
  new Sender(form, start, connection, codes, result);
  // A reload should bring the draft, and not again the submission that this address opened.
  history.replaceState(null, "", form.action);
  root.querySelector("#verdict").addEventListener("submit", async (event) => {
    event.preventDefault(); // It asks for an explanation, and its redirection is of no use here.
    const body = new FormData(event.target);
    body.set("csrfmiddlewaretoken", form.elements.csrfmiddlewaretoken.value);
    await fetch(event.target.action, { method: "POST", body, redirect: "manual" }).catch(() => null);
    grader.renew(root.querySelector("#verdict"));
  });
  if (!editor) return;

  const isFresh = performance.getEntriesByType("navigation")[0]?.type === "navigate";
  const typedEarly = isFresh && text.value !== text.defaultValue && text.value; // While this script loaded.
  const chosenEarly = language.value;
  for (const field of [text, input, language]) field?.setAttribute("autocomplete", "off");
  root.classList.add("has-editor");
  form.querySelectorAll("[data-plain]").forEach((each) => each.remove());
  form.querySelector("[data-uploads]").open = false;

  const drafts = new Drafts(root, codes, connection, start);
  for (const source of [tabs, codes]) {
    source.addEventListener("change", () => {
      drafts.changed();
      result.place();
    });
  }
  input?.addEventListener("input", () => drafts.changed());
  codes.addEventListener("replaced", ({ detail }) => drafts.putAside(detail));
  tabs.addEventListener("removing", () => drafts.putAside(codes.shown));
  form.querySelector("[data-restart]").addEventListener("click", () => codes.open(codes.starterIn(codes.shown.language)));
  form.addEventListener("submit", () => drafts.save());
  form.addEventListener("keydown", (event) => {
    if (event.key !== "s" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    drafts.save();
  });
  if (start.opened) codes.open(start.opened);
  result.about(start.opened && codes.shown.files);
  if (typedEarly) codes.open({ language: chosenEarly, files: [{ ...codes.starterIn(chosenEarly).files[0], text: typedEarly }] });
  watchSession(root, connection, drafts);
}

// Once its account is signed out, a page that was left open must not show its code to the next student.
function watchSession(root, connection, drafts) {
  connection.addEventListener("session", ({ detail: trouble }) => {
    root.hidden = Boolean(trouble) && drafts.isSafe;
    document.getElementById("signed-out").hidden = !trouble || !drafts.isSafe;
    if (trouble === "another account" && drafts.isSafe) location.reload();
  });
  addEventListener("refused", () => drafts.compare());
  addEventListener("focus", () => drafts.compare());
  addEventListener("visibilitychange", () => document.hidden || drafts.compare());
  addEventListener("pageshow", ({ persisted }) => persisted && drafts.compare());
}

startWorkspace(document.getElementById("workspace"));
