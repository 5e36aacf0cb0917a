// Keeps the editor's work: at once in the browser, and within seconds on the server. Each save names
// the versions that it continues, so the server never puts it over work that this tab has not seen.
class Drafts {
  static #SAVE_MS = 4000;
  static #KEEPALIVE_BYTES = 20000; // A browser ends a larger request along with its page.
  #root; #codes; #connection; #copy; #input;
  #bases = [];
  #replaced = []; // Codes that are yet to be put among the earlier versions.
  #theirs = null; // The stored version, while it is not one of ours.
  #edits = 0; #savedEdits = 0; #saves = 0;
  #isKept = true;
  #timer; #saving; #listed;

  constructor(root, codes, connection, start) {
    [this.#root, this.#codes, this.#connection] = [root, codes, connection];
    this.#copy = new BrowserCopy(start.slot, start.key);
    this.#input = root.querySelector("[name=input]") ?? { value: "" };
    this.#begin(start);
    root.querySelector("[data-theirs]").addEventListener("click", () => this.#settle(true));
    root.querySelector("[data-mine]").addEventListener("click", () => this.#settle(false));
    root.addEventListener("focusout", () => this.save());
    for (const leaving of ["pagehide", "visibilitychange", "online"]) addEventListener(leaving, () => this.save());
    addEventListener("beforeunload", (event) => this.isSafe || event.preventDefault());
  }

  get isSafe() {
    return this.#isKept || this.#edits === this.#savedEdits;
  }

  changed() {
    this.#edits++;
    this.#keep();
    if (!this.#root.querySelector("[data-draft-state].unsaved")) this.#say(grader.say("Saving…"));
    this.#timer ??= setTimeout(() => this.save(), Drafts.#SAVE_MS);
  }

  putAside(code) {
    this.#replaced.push(code);
    this.#root.querySelector("[data-earlier]").hidden = false;
    queueMicrotask(() => this.save());
  }

  async save() {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    if (this.#edits === this.#savedEdits || this.#saving === this.#edits) return;
    const edits = (this.#saving = this.#edits), turn = ++this.#saves, id = randomId();
    const replaced = [...this.#replaced], body = new FormData();
    this.#bases = [...this.#bases.slice(0, 5), ...this.#bases.slice(5).slice(-100), id];
    this.#keep();
    body.set("change", asJson({ version: { id, ...this.#version() }, bases: this.#bases, replaced }));
    const keepalive = body.get("change").length < Drafts.#KEEPALIVE_BYTES;
    const { draft, isTaken, fault } = await this.#connection.post(this.#root.dataset.draft, body, { keepalive });
    if (turn !== this.#saves) return; // A later save has all of this.
    this.#saving = undefined;
    if (!draft) {
      const where = this.#isKept ? grader.say("Not on the server yet, but kept in this browser.") : grader.say("Not saved. Keep this page open.");
      if (!fault) this.#timer ??= setTimeout(() => this.save(), Drafts.#SAVE_MS);
      return this.#say(fault ?? where, true);
    }
    this.#savedEdits = edits;
    this.#replaced = this.#replaced.filter((code) => !replaced.includes(code));
    if (isTaken) this.#bases = [draft.current.id];
    this.#learn(draft);
    if (edits !== this.#edits) return this.#keep();
    this.#copy.drop();
    this.#say(isTaken ? grader.say("Draft saved") : grader.say("Kept under Earlier versions"), !isTaken);
  }

  // Looks for work that was done elsewhere. It is only offered: the code never changes by itself.
  async compare() {
    const saves = this.#saves, wasIdle = this.#saving === undefined, reply = await this.#connection.check();
    if (reply.draft && wasIdle && saves === this.#saves) this.#learn(reply.draft);
    return reply;
  }

  #begin({ draft, last }) {
    const { current } = draft, copies = this.#copy.found();
    const next = copies.find((copy) => !current || copy.bases.includes(current.id));
    const language = last?.language ?? this.#root.querySelector("[name=language]").value;
    this.#codes.load(next?.version ?? current ?? { language, codes: last ? [last] : [] });
    this.#input.value = next?.version.input || this.#input.value;
    this.#bases = next?.bases ?? (current ? [current.id] : []);
    this.#learn(draft);
    if (!copies.length) return;
    const isNew = (code) => !this.#codes.all.some((each) => sameFiles(each.files, code.files));
    const outdated = copies.flatMap((copy) => copy.version.codes).filter(isNew);
    this.#replaced = [...copies.flatMap((copy) => copy.replaced), ...outdated];
    this.#root.querySelector("[data-earlier]").open = outdated.length > 0;
    this.changed();
    if (this.#isKept) copies.forEach((copy) => this.#copy.drop(copy.name));
    this.save();
  }

  #version() {
    return { language: this.#codes.shown.language, codes: this.#codes.all, input: this.#input.value };
  }

  #keep() {
    this.#isKept = this.#copy.keep({ version: this.#version(), bases: this.#bases, replaced: this.#replaced });
  }

  #learn({ current, earlier }) {
    this.#theirs = current && !this.#bases.includes(current.id) ? current : null;
    this.#root.querySelector("[data-conflict]").hidden = !this.#theirs;
    const fold = this.#root.querySelector("[data-earlier]"), listed = earlier.map((code) => code.saved).join();
    fold.hidden = !earlier.length;
    if (listed !== this.#listed) fold.querySelector("ul").replaceChildren(...earlier.map((code) => this.#itemFor(code)));
    this.#listed = listed;
  }

  #settle(takesTheirs) {
    const theirs = this.#theirs;
    this.#replaced.push(...(takesTheirs ? this.#codes.all : theirs.codes));
    if (takesTheirs) this.#codes.load(theirs);
    this.#bases = [theirs.id, ...this.#bases];
    this.#root.querySelector("[data-conflict]").hidden = true;
    this.#root.querySelector("[name=text]").focus();
    this.#codes.dispatchEvent(new Event("change"));
    this.save();
  }

  #itemFor({ language, files, saved }) {
    const time = new Date(saved * 1000).toLocaleString(document.documentElement.lang, { dateStyle: "short", timeStyle: "short" });
    const open = grader.element("button", { type: "button", className: "link" }, grader.say("Bring it back"));
    open.addEventListener("click", () => {
      this.#codes.open({ language, files });
      this.#root.querySelector("[name=text]").focus();
    });
    const names = files.map((file) => file.name).join(", ");
    return grader.element("li", {}, `${time} · ${names} `, open, grader.element("pre", { tabIndex: 0 }, files[0].text?.slice(0, 4000) ?? ""));
  }

  #say(text, isTrouble = false) {
    const state = this.#root.querySelector("[data-draft-state]");
    if (isTrouble && state.textContent !== text) document.getElementById("announcer").textContent = text;
    state.textContent = text;
    state.classList.toggle("unsaved", isTrouble);
  }
}
