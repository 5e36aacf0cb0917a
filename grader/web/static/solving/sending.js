// Sends the form without leaving the page. It sends what the page shows: the chosen files while
// there are any, and the editor is then out of sight; or else the editor's tabs.
class Sender {
  static #SAME_FORM_MS = 10000; // For this long after a reply, the same code again is a double click.
  static #UPLOAD_MS = 120000;
  #form; #inputs; #start; #connection; #codes; #result;
  #repliedAt = Infinity;
  #lastRun;

  // `codes` is null where there is no editor.
  constructor(form, start, connection, codes, result) {
    [this.#form, this.#start, this.#connection, this.#codes, this.#result] = [form, start, connection, codes, result];
    this.#inputs = [form.elements.file, form.elements.folder];
    this.#lastRun = form.elements.trial ?? form.elements.run;
    for (const input of this.#inputs) input.addEventListener("change", () => this.#keepOnly(input));
    form.querySelector("[data-file-wins] button")?.addEventListener("click", () => {
      this.#keepOnly(null);
      form.elements.text.focus();
    });
    addEventListener("pageshow", () => this.#showChoice()); // Back may restore the chosen files.
    form.addEventListener("invalid", ({ target }) => target.closest("details")?.setAttribute("open", ""), true);
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      if (form.ariaBusy !== "true") this.#send(event.submitter);
    });
    form.addEventListener("keydown", (event) => {
      const button = event.target === form.elements.input ? form.elements.run : this.#lastRun;
      if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey) || !button) return;
      event.preventDefault();
      event.stopPropagation();
      form.requestSubmit(button);
    }, true);
  }

  get #chosen() {
    return this.#inputs.flatMap((input) => [...input.files]);
  }

  #keepOnly(kept) {
    if (kept && !kept.files.length) return this.#showChoice();
    for (const input of this.#inputs.filter((each) => each !== kept)) {
      input.value = "";
      input.setCustomValidity("");
    }
    this.#showChoice();
  }

  #showChoice() {
    if (!this.#codes) return;
    const note = this.#form.querySelector("[data-file-wins]");
    const names = new Set(this.#chosen.map((file) => file.webkitRelativePath.split("/")[0] || file.name));
    note.hidden = !names.size;
    note.querySelector("bdi").textContent = [...names].join(", ");
    this.#form.querySelector("[data-code]").hidden = names.size > 0;
  }

  // The language of the editor may not be that of the chosen files. A zip shows none.
  #languageOf(files) {
    const names = files.map((file) => file.name.toLowerCase().replace(/\.txt$/, "")), { language } = this.#codes.shown;
    const fitting = Object.keys(this.#start.languages)
      .filter((key) => this.#start.languages[key].endings.some((end) => names.some((name) => name.endsWith(end))));
    return (fitting.length || names[0].endsWith(".zip")) && !fitting.includes(language) ? "" : language;
  }

  #body(button, shown) {
    const body = new FormData(), { ticket, input } = this.#form.elements;
    if (performance.now() - this.#repliedAt > Sender.#SAME_FORM_MS) [ticket.value, this.#repliedAt] = [randomId(), Infinity];
    body.set("ticket", ticket.value);
    body.set("use", "file");
    if (button?.name) body.set(button.name, "");
    if (button?.name === "run") body.set("input", input.value);
    if (this.#codes) body.set("language", shown ? shown.language : this.#languageOf(this.#chosen));
    if (shown) body.set("project", asJson(shown.files));
    for (const { name, files } of this.#inputs) [...files].forEach((file) => body.append(name, file, file.webkitRelativePath || file.name));
    return body;
  }

  async #send(button) {
    this.#showChoice();
    const chosen = this.#chosen, shown = chosen.length ? null : this.#codes?.shown;
    if (button?.name) this.#lastRun = button;
    this.#form.ariaBusy = "true";
    this.#complain("");
    const reply = await this.#connection.post(this.#form.action, this.#body(button, shown), { patienceMs: Sender.#UPLOAD_MS });
    this.#form.ariaBusy = "false";
    if (!reply.outcome) return this.#complain(reply.fault ?? (await this.#whyNot(reply.trouble, chosen)));
    this.#repliedAt = performance.now();
    if (!shown) this.#keepOnly(null);
    if (reply.uploaded) this.#codes.open(reply.uploaded);
    else if (!shown && this.#codes) this.#complain(grader.say("The files that you sent are too large for the editor, which still has your draft."));
    this.#result.follow(reply.outcome, reply.uploaded ? this.#codes.shown.files : shown?.files);
  }

  async #whyNot(trouble, chosen) {
    if (trouble !== "unreachable") return grader.say("You were signed out, so nothing was sent. Sign in, and send it again.");
    this.#repliedAt = Infinity; // The same ticket again, in case it did arrive.
    try {
      await Promise.all(chosen.map((file) => file.slice(0, 1).arrayBuffer()));
    } catch {
      return grader.say("The files could not be read. If they have changed, choose them again.");
    }
    return grader.say("The server did not answer, so this may not have arrived. Send it again: it counts once.");
  }

  #complain(text) {
    Object.assign(this.#form.querySelector("[data-fault]"), { textContent: text, hidden: !text });
  }
}
