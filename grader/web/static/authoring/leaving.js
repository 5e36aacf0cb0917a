// Asks before a page is left with changes that are not saved.
for (const form of document.querySelectorAll("form[data-guarded]")) {
  let isChanged = Boolean(form.dataset.guarded), isSending = false;
  form.addEventListener("input", () => ([isChanged, isSending] = [true, false]));
  form.addEventListener("submit", () => (isSending = true));
  addEventListener("beforeunload", (event) => isChanged && !isSending && event.preventDefault());
}
