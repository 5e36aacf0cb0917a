// The marking pages' keys, comments on lines, and saved comments.
{
  const form = document.getElementById("review");
  const isTyping = (event) => event.target.matches("textarea, select, input:not([type=checkbox])");

  addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form?.requestSubmit(form.elements.next);
    if (event.key === "Escape" && form && isTyping(event)) event.target.blur();
    if (event.ctrlKey || event.metaKey || event.altKey || isTyping(event)) return;
    [...document.querySelectorAll("[data-key]")].find((link) => link.dataset.key === event.key)?.click();
    const fold = document.getElementById("line-comment");
    if (fold && event.key === "c") {
      event.preventDefault();
      commentIn(fold.parentElement, fold).querySelector("[name=new_line]").focus();
    }
  });

  // Adds an empty comment, as a copy of the one that serves without a script.
  function commentIn(parent, before) {
    const box = document.querySelector("#line-comment .remark").cloneNode(true);
    box.querySelector("textarea").value = box.querySelector("[name=new_line]").value = "";
    return parent.insertBefore(box, before);
  }

  if (form) {
    let lastBox = form.elements.comment;
    form.querySelectorAll("[data-needs-script]").forEach((each) => (each.hidden = false));
    form.addEventListener("focusin", ({ target }) => target.matches("textarea") && (lastBox = target));
    form.addEventListener("input", () => (form.dataset.unsaved = ""));
    form.addEventListener("submit", () => delete form.dataset.unsaved);
    addEventListener("beforeunload", (event) => "unsaved" in form.dataset && event.preventDefault());
    form.addEventListener("click", ({ target }) => {
      if (target.matches(".line")) { // Its number: the code is an element of its own.
        const box = commentIn(target.parentElement, target.nextElementSibling);
        box.querySelector("[name=new_file]").value = target.parentElement.dataset.file;
        box.querySelector("[name=new_line]").value = target.dataset.line;
        box.querySelector("textarea").focus();
      } else if (target.matches("[data-insert]")) {
        lastBox.value += (lastBox.value.trim() ? "\n" : "") + target.textContent;
        form.dataset.unsaved = "";
        lastBox.focus();
      } else if (target.matches("[data-tick-all]")) {
        form.querySelectorAll(`[name=${target.dataset.tickAll}]`).forEach((box) => (box.checked = true));
      }
    });
    const first = form.querySelector("[aria-invalid], .earned input");
    if (matchMedia("(pointer: fine)").matches) first?.focus({ preventScroll: true });
  }
}
