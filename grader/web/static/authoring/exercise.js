// Helps in the exercise's form: a live preview, more rows, and the solution's highlighting.
for (const form of document.querySelectorAll("form#exercise")) {
  const PAUSE_MS = 400;
  const { language, solution, csrfmiddlewaretoken: token } = form.elements;
  const previewed = [...form.querySelectorAll("[name=title], [name^=statement]")];
  let pause, turns = 0;

  async function preview() {
    const turn = ++turns, body = new URLSearchParams([token, ...previewed].map((each) => [each.name, each.value]));
    const reply = await fetch(location.pathname, { method: "POST", body, headers: { "X-Part": "1" }, redirect: "manual" }).catch(() => null);
    const html = reply?.ok && (await reply.text());
    if (html !== false && reply && turn === turns) form.querySelector("[data-preview]").innerHTML = html;
  }
  form.querySelector("[data-no-script]")?.remove();
  preview();

  form.addEventListener("input", ({ target }) => {
    if (previewed.includes(target)) {
      clearTimeout(pause);
      pause = setTimeout(preview, PAUSE_MS);
    }
    // An answer that was given for another input, or by another solution, would mislead.
    const row = target.closest(".test-row"), isAsked = /-(input|code|output)$/.test(target.name);
    const changed = target === solution ? form : isAsked && row;
    if (changed) changed.querySelectorAll("[data-given]").forEach((each) => each.classList.add("outdated"));
    if (row && target.rows) target.rows = Math.min(10, target.value.split("\n").length);
  });

  language?.addEventListener("change", () => (solution.dataset.editor = language.value));

  for (const button of form.querySelectorAll("[data-adds]")) {
    button.type = "button";
    button.addEventListener("click", () => {
      const section = button.dataset.adds, rows = form.querySelector(`[data-rows=${section}]`);
      const html = form.querySelector(`[data-row=${section}]`).innerHTML;
      rows.insertAdjacentHTML("beforeend", html.replaceAll("NUMBER", rows.children.length));
      rows.lastElementChild.querySelector("[data-number]").textContent = rows.children.length;
      rows.lastElementChild.querySelector("textarea").focus();
    });
  }

  // The server takes the rows in the order in which they are sent.
  form.classList.add("scripted");
  form.addEventListener("click", ({ target }) => {
    const row = target.matches("[data-moves-up]") && target.closest(".test-row");
    if (!row || !row.previousElementSibling) return;
    row.after(row.previousElementSibling); // Moving the row itself would take the focus from it.
    row.parentNode.querySelectorAll("[data-number]").forEach((each, index) => (each.textContent = index + 1));
    row.scrollIntoView({ block: "nearest" });
    row.dispatchEvent(new Event("input", { bubbles: true }));
  });

  // A fault is what the teacher must see next, wherever the button was.
  form.querySelector(".fault[role=alert]")?.scrollIntoView({ block: "center" });

  // If the session has ended, the error's page shows the field `text`, so that nothing is lost.
  form.addEventListener("formdata", ({ formData }) => {
    const typed = [...form.querySelectorAll("textarea, [name=title], [name=function]")].filter((each) => each.value);
    formData.set("text", typed.map((each) => `--- ${each.name}\n${each.value}`).join("\n\n"));
  });
}
