// The form for sending a solution.
{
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

for (const form of document.querySelectorAll("#submit")) {
  watchFiles(form);
  if (form.elements.text) [followFiles, sendLastGiven, offerStarters].forEach((each) => each(form));
}
}
