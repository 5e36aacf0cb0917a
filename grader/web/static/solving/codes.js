// The student's code in each language, of which the tabs show one. A code is {language, files}.
const sameFiles = (one, other) => one.length === other.length
  && one.every(({ name, text, data }, at) => name === other[at].name && text === other[at].text && data === other[at].data);

class Codes extends EventTarget {
  #tabs; #select; #start;
  #language = ""; // That of the tabs.
  #others = new Map(); // By ending, so Python and PyPy share theirs.
  #carried = null; // The files that came along from the last language.

  constructor(tabs, select, start) {
    super();
    [this.#tabs, this.#select, this.#start] = [tabs, select, start];
    select.addEventListener("change", () => this.#switchTo(select.value));
  }

  get shown() {
    return { language: this.#language, files: this.#tabs.files };
  }

  // Those that are more than the starter code.
  get all() {
    return [...this.#others.values(), this.shown].filter((code) => this.isOwn(code));
  }

  isOwn({ files }) {
    const untouched = ["", ...Object.values(this.#start.starters).map((text) => text.replace(/\r\n?/g, "\n").trim())];
    return files.length > 1 || !untouched.includes(files[0].text?.trim());
  }

  starterIn(language) {
    const name = this.#start.languages[language]?.file ?? "main";
    return { language, files: [{ name, text: this.#start.starters[language] ?? "" }] };
  }

  load({ language, codes }) {
    this.#others = new Map(codes.map((code) => [this.#endingOf(code.language), code]));
    this.#show({ language, files: (this.#others.get(this.#endingOf(language)) ?? this.starterIn(language)).files });
  }

  // Shows this code. Fires "replaced" with any other that its language had.
  open(code) {
    const ending = this.#endingOf(code.language);
    this.#others.set(this.#endingOf(this.#language), this.shown);
    const old = this.#others.get(ending);
    this.#show(code);
    if (old && this.isOwn(old) && !sameFiles(old.files, this.shown.files)) this.dispatchEvent(new CustomEvent("replaced", { detail: old }));
    this.dispatchEvent(new Event("change"));
  }

  #endingOf(language) {
    return this.#start.languages[language]?.endings[0] ?? "";
  }

  // A language that has no code yet takes the present file along, since many paste first and choose
  // afterwards. The old language keeps its own.
  #switchTo(language) {
    const old = this.shown, from = this.#endingOf(old.language), to = this.#endingOf(language);
    const own = from === to ? old : this.#others.get(to);
    let { files } = own && this.isOwn(own) ? own : this.starterIn(language);
    const isCarried = files !== own?.files && this.isOwn(old) && (old.files.length === 1 || !from || !to);
    if (isCarried) files = old.files.length === 1 && to ? [{ ...old.files[0], name: files[0].name }] : old.files;
    const wasCopy = this.#carried && sameFiles(this.#carried, old.files);
    if (from !== to && !wasCopy) this.#others.set(from, old);
    this.#show({ language, files });
    this.#carried = isCarried || (wasCopy && from === to) ? files : null;
    this.dispatchEvent(new Event("change"));
  }

  #show({ language, files }) {
    this.#language = this.#select.value = Object.hasOwn(this.#start.languages, language) ? language : "";
    this.#others.delete(this.#endingOf(this.#language));
    this.#carried = null;
    this.#tabs.open(files, this.#language);
  }
}
