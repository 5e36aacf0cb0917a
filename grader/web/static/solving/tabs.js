// The editor's files, one a tab. A file is {name, text}, or {name, data} if it is no text.
// Fires "change" after any edit, and "removing" before a file goes.
class FileTabs extends EventTarget {
  #form; #editor; #start; #list; #naming;
  #tabs = [];
  #active = null;
  #language = "";
  #onNamed = null;

  constructor(form, editor, start) {
    super();
    [this.#form, this.#editor, this.#start] = [form, editor, start];
    [this.#list, this.#naming] = [form.querySelector("[role=tablist]"), form.querySelector("[data-naming]")];
    const on = (name, act) => form.querySelector(`[data-${name}]`).addEventListener("click", act);
    on("add", () => this.#askName("", (name) => this.#add(name)));
    on("rename", () => this.#askName(this.#active.name, (name) => (this.#active.name = name)));
    on("remove", () => this.#remove());
    on("done", () => this.#takeName());
    on("cancel", () => this.#stopNaming());
    this.#naming.querySelector("input").addEventListener("keydown", (event) => {
      if (event.key === "Escape") this.#stopNaming();
      if (event.key !== "Enter") return;
      event.preventDefault(); // It would submit.
      this.#takeName();
    });
    this.#list.addEventListener("keydown", ({ key }) => {
      const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
      if (step) this.#select(this.#tabs.at((this.#tabs.indexOf(this.#active) + step) % this.#tabs.length));
      if (step) this.#active.button.focus();
    });
    form.elements.text.addEventListener("input", () => this.dispatchEvent(new Event("change")));
    form.querySelector("[data-tools]").hidden = false;
  }

  get files() {
    return this.#tabs.map((tab) => (tab.state ? { name: tab.name, text: this.#stateOf(tab).doc.toString() } : { name: tab.name, data: tab.data }));
  }

  open(files, language) {
    this.#language = language;
    this.#naming.hidden = true;
    if (!sameFiles(files, this.files)) {
      this.#tabs = files.map((file) => this.#tabOf(file));
      this.#list.replaceChildren(...this.#tabs.map((tab) => tab.button));
    }
    this.#select(this.#tabs.includes(this.#active) ? this.#active : this.#tabs[0]);
  }

  // Each note is {file, line, kind, text}.
  annotate(notes) {
    for (const tab of this.#tabs.filter((each) => each.state)) {
      const own = notes.filter((note) => note.file === tab.name);
      tab.state = this.#editor.annotated(this.#stateOf(tab), own);
      tab.button.classList.toggle("has-notes", own.length > 0);
    }
  }

  reveal(name, line) {
    this.#select(this.#tabs.find((tab) => tab.name === name) ?? this.#active);
    this.#editor.reveal(line);
  }

  goTo(name, line) {
    this.reveal(name, line);
    this.#editor.goTo(line);
  }

  #stateOf(tab) {
    return tab === this.#active ? this.#editor.view.state : tab.state;
  }

  #tabOf({ name, text, data }) {
    const button = grader.element("button", { type: "button", role: "tab" });
    const tab = { name, data, button, state: text === undefined ? null : this.#editor.stateOf(text) };
    button.addEventListener("click", () => this.#select(tab));
    return tab;
  }

  #select(tab) {
    if (this.#active?.state) this.#active.state = this.#editor.view.state;
    if (tab !== this.#active) this.#editor.show(tab.state ?? this.#editor.stateOf(""));
    this.#active = tab;
    this.#form.elements.text.dataset.editor = this.#modeOf(tab.name.toLowerCase());
    this.#editor.element.hidden = !tab.state;
    this.#form.querySelector("[data-not-text]").hidden = Boolean(tab.state);
    this.#form.querySelector("[data-remove]").hidden = this.#tabs.length < 2;
    this.#form.querySelector("[data-add]").hidden = this.#tabs.length >= this.#start.mostFiles;
    this.#form.querySelector("[data-restart]").hidden = !this.#start.starters[this.#language];
    for (const { name, button } of this.#tabs) {
      Object.assign(button, { textContent: name, ariaSelected: String(button === tab.button), tabIndex: button === tab.button ? 0 : -1 });
    }
  }

  #modeOf(name) {
    if (this.#language && (this.#tabs.length === 1 || /\.(h|hh|hpp|mjs)$/.test(name))) return this.#language;
    return Object.entries(this.#start.languages).find(([, { endings }]) => endings.some((end) => name.endsWith(end)))?.[0] ?? "";
  }

  #add(name) {
    // Among several files only the endings tell what is code, and the first may have had none.
    const [first] = this.#tabs, ending = this.#start.languages[this.#language]?.endings[0] ?? /\.\w+$/.exec(name)?.[0] ?? "";
    if (this.#tabs.length === 1 && !first.name.includes(".") && first.name + ending !== name) first.name += ending;
    const tab = this.#tabOf({ name, text: "" });
    this.#tabs.push(tab);
    this.#list.append(tab.button);
    this.#select(tab);
  }

  #remove() {
    this.dispatchEvent(new Event("removing"));
    const at = this.#tabs.indexOf(this.#active);
    this.#tabs.splice(at, 1)[0].button.remove();
    this.#select(this.#tabs[Math.max(0, at - 1)]);
    this.#active.button.focus();
    this.dispatchEvent(new Event("change"));
  }

  #askName(present, onNamed) {
    const input = this.#naming.querySelector("input");
    this.#onNamed = onNamed;
    this.#naming.hidden = false;
    this.#naming.querySelector(".fault").hidden = true;
    input.value = input.defaultValue = present;
    input.focus();
    input.select();
  }

  #takeName() {
    const input = this.#naming.querySelector("input"), name = input.value.trim().normalize("NFC");
    const fault = name && name === input.defaultValue ? "" : this.#faultIn(name, input.defaultValue);
    Object.assign(this.#naming.querySelector(".fault"), { textContent: fault, hidden: !fault });
    if (fault) return input.focus();
    this.#onNamed(name);
    this.#select(this.#active);
    this.#stopNaming();
    this.dispatchEvent(new Event("change"));
  }

  #faultIn(name, present) {
    if (!name.split("/").every((part) => /^[\p{L}\p{N}_][\p{L}\p{N}_ .+-]*$/u.test(part))) {
      return grader.say("Use letters, digits, dots, - and _, with / after a folder, as in util/list.h.");
    }
    const within = (one, other) => `${one}/`.toLowerCase().startsWith(`${other}/`.toLowerCase());
    const clash = this.#tabs.find((tab) => tab.name !== present && (within(tab.name, name) || within(name, tab.name)));
    return clash ? grader.say("There is already a file called {name}.", clash) : "";
  }

  #stopNaming() {
    this.#naming.hidden = true;
    this.#editor.view.focus();
  }
}
