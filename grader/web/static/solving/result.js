// The result of the last run or submission, under the editor, with its notes put at their lines.
class ResultPane {
  #root; #part; #tabs;
  #sent = null; // The files that the result is about, if the editor had them.
  #placed = "";
  #isWanted = false;

  // `tabs` is null where there is no editor.
  constructor(root, tabs) {
    [this.#root, this.#part, this.#tabs] = [root, root.querySelector("#verdict"), tabs];
    this.#part.addEventListener("renewed", () => {
      this.place();
      if (this.#isWanted) this.#reveal();
      for (const part of root.querySelectorAll(".conditions, #recent")) grader.renew(part);
    });
    // The page moves to the result only while the student does nothing else.
    for (const act of ["keydown", "pointerdown", "wheel", "touchmove"]) {
      addEventListener(act, () => (this.#isWanted = false), { passive: true, capture: true });
    }
  }

  about(files) {
    this.#sent = files;
    this.#placed = "";
    this.place();
  }

  follow(address, files) {
    if (address !== this.#part.dataset.live) this.#part.replaceChildren();
    this.#part.dataset.live = address;
    document.getElementById("announcer").textContent = "";
    this.#isWanted = true;
    this.about(files);
    grader.renew(this.#part);
  }

  // Says whether the code is still what the result is about, and lists where its notes now are.
  place() {
    if (!this.#tabs) return;
    const { files } = this.#tabs, items = [...this.#part.querySelectorAll("[data-line-notes] li")];
    const isSame = this.#sent && sameFiles(this.#sent, files);
    this.#root.querySelector("[data-edited]").hidden = isSame || !this.#part.dataset.live;
    const notes = items.flatMap((item) => this.#located(item, files) ?? []), placed = JSON.stringify(notes);
    this.#tabs.annotate(notes);
    if (placed === this.#placed) return;
    this.#placed = placed;
    const places = this.#root.querySelector("[data-places]");
    const firsts = notes.filter((note) => note === notes.find(({ file, line }) => file === note.file && line === note.line));
    places.hidden = !notes.length;
    places.replaceChildren(...firsts.map((note) => {
      const label = files.length > 1 ? grader.say("{file}, line {line}", note) : grader.say("Line {line}", note);
      const button = grader.element("button", { type: "button", className: `link ${note.kind}`, title: note.text }, label);
      button.addEventListener("click", () => this.#tabs.goTo(note.file, note.line));
      return button;
    }));
  }

  // Finds a note's line in the code as it is now. A line that was edited has lost its note.
  #located({ dataset: { file, line, kind }, textContent: text }, files) {
    const sent = this.#sent?.find(({ name }) => name === file) ?? this.#sent?.find(({ name }) => name.endsWith(`/${file}`))
      ?? (this.#sent?.length === 1 ? this.#sent[0] : null);
    const present = files.find(({ name }) => name === sent?.name);
    if (!present?.text || !sent.text) return null;
    const before = sent.text.split("\n"), now = present.text.split("\n"), at = Math.min(line, before.length) - 1;
    const twinsIn = (lines) => lines.flatMap((each, index) => (each === before[at] ? index : []));
    const [were, are] = [twinsIn(before), twinsIn(now)], shift = now.length - before.length;
    let found = were.length === are.length ? are[were.indexOf(at)] : undefined;
    if (before.slice(at).every((each, step) => each === now[at + step + shift])) found = at + shift;
    if (before.slice(0, at + 1).every((each, index) => each === now[index])) found = at;
    return found === undefined ? null : { file: present.name, line: found + 1, kind, text };
  }

  // Scrolls to the verdict, and on through the result for as long as all the editor stays in view.
  #reveal() {
    const { top, height } = this.#part.getBoundingClientRect();
    const [whole, verdict] = [height, Math.min(height, 130)].map((part) => top + part + 8 - innerHeight);
    const toEditor = this.#root.querySelector("#submit").getBoundingClientRect().top - 8;
    scrollBy(0, Math.max(0, verdict, Math.min(whole, toEditor)));
    const [first] = JSON.parse(this.#placed || "[]");
    if (first) this.#tabs.reveal(first.file, first.line);
  }
}
