// Makes an editor of every textarea[data-editor], whose value names the language. The textarea
// stays in its form and always has the editor's text, so the page treats it as any other.
{
  const cm = editorLibraries;
  const { EditorState, EditorView } = cm;
  const nativeValue = Object.getOwnPropertyDescriptor(HTMLTextAreaElement.prototype, "value");
  const editors = new WeakMap();
  const settings = new cm.Compartment();
  const MODIFIERS = ["Shift", "Control", "Alt", "Meta"];

  // Chromium gives text that is typed over a selection an inline style, which the content policy
  // blocks and reports. So the editor makes that change itself.
  function typeOverSelection(event, view) {
    const selection = view.root.getSelection?.(), range = selection?.rangeCount && selection.getRangeAt(0), text = event.data;
    if (event.inputType !== "insertText" || !event.cancelable || !text || !range || range.collapsed || view.state.readOnly) return false;
    const [from, to] = [view.posAtDOM(range.startContainer, range.startOffset), view.posAtDOM(range.endContainer, range.endOffset)];
    const { main } = view.state.selection;
    // A selection may reach past the lines that are drawn.
    if (from < main.from || to > main.to) view.dispatch({ selection: { anchor: from, head: to } });
    const chosen = view.state.selection.main;
    const typing = () => view.state.update(view.state.replaceSelection(text), { userEvent: "input.type", scrollIntoView: true });
    if (!view.state.facet(EditorView.inputHandler).some((handle) => handle(view, chosen.from, chosen.to, text, typing))) view.dispatch(typing());
    return true;
  }

  const common = [
    EditorView.domEventHandlers({ beforeinput: typeOverSelection }),
    cm.look, cm.notes.field, cm.lineNumbers(), cm.history(), cm.indentOnInput(), cm.bracketMatching(),
    cm.highlightActiveLine(), cm.highlightActiveLineGutter(), cm.highlightSelectionMatches(), cm.search({ top: true }),
    cm.highlightSpecialChars({ addSpecialChars: /\u00a0/ }), // It comes with code from a PDF, and compilers refuse it.
    cm.autocompletion({ activateOnTyping: false, override: [cm.completeAnyWord] }),
    cm.keymap.of([...cm.closeBracketsKeymap, ...cm.defaultKeymap, ...cm.searchKeymap, ...cm.historyKeymap]),
    EditorState.phrases.of(grader.words),
  ];

  const indent = (view) => {
    const { state } = view;
    if (state.readOnly || !state.selection.main.empty) return cm.indentMore(view);
    const unit = state.facet(cm.indentUnit), { head } = state.selection.main;
    const column = head - state.doc.lineAt(head).from;
    view.dispatch(state.replaceSelection(unit.slice(column % unit.length)), { userEvent: "input" });
    return true;
  };

  // Python refuses a mix of tabs and spaces, so new lines follow those that are there.
  const indentUnitOf = (text) => /^(\t| {2,4})(?=\S)/m.exec(text)?.[1] ?? "    ";

  class CodeEditor {
    #textarea;
    #tabLeaves = true; // Until the user works here, and again after Escape.
    #unit;

    constructor(textarea) {
      this.#textarea = textarea;
      // Only in a shadow root can CodeMirror add its styles under our content policy.
      const frame = grader.element("div", { className: "editor-frame" });
      const root = frame.attachShadow({ mode: "open" });
      const keys = grader.element("p", { className: "quiet editor-keys" }, grader.say("Tab indents. To leave, press Esc and then Tab."));
      this.element = grader.element("div", { className: "editor" }, frame, keys);
      this.element.style.setProperty("--editor-rows", `${textarea.rows * 1.45}em`);
      const hadFocus = document.activeElement === textarea;
      textarea.after(this.element);
      this.view = new EditorView({ root, parent: root, state: this.stateOf(textarea.value) });
      this.#follow(frame);
      if (hadFocus) this.view.focus();
    }

    // A text with its own history, selection and notes, for `show`.
    stateOf(text) {
      const tab = { key: "Tab", run: (view) => !this.#tabLeaves && indent(view), shift: (view) => !this.#tabLeaves && cm.indentLess(view) };
      const listener = EditorView.updateListener.of((update) => update.docChanged && this.#changed());
      return EditorState.create({ doc: text, extensions: [cm.keymap.of([tab]), common, listener, settings.of(this.#settings(text))] });
    }

    show(state) {
      this.view.setState(state);
      nativeValue.set.call(this.#textarea, state.doc.toString());
      this.configure();
    }

    // Gives a state these notes, in place of those it had.
    annotated(state, notes) {
      if (!notes.length && !state.field(cm.notes.field).size) return state;
      const change = { effects: cm.notes.set.of(notes) };
      if (state !== this.view.state) return state.update(change).state;
      this.view.dispatch(change);
      return this.view.state;
    }

    // Scrolls the editor alone to a line. The focus and the cursor stay where they are.
    reveal(line) {
      const { view } = this, { scrollTop, clientHeight } = view.scrollDOM;
      const { top, bottom } = view.lineBlockAt(view.state.doc.line(Math.min(line, view.state.doc.lines)).from);
      if (top < scrollTop || bottom + 40 > scrollTop + clientHeight) view.scrollDOM.scrollTop = top - clientHeight / 2;
    }

    goTo(line) {
      const { doc } = this.view.state, { to } = doc.line(Math.min(line, doc.lines));
      this.view.dispatch({ selection: { anchor: to }, effects: EditorView.scrollIntoView(to, { y: "nearest", x: "nearest", yMargin: 80 }) });
      this.view.focus();
    }

    configure() {
      this.view.dispatch({ effects: settings.reconfigure(this.#settings(this.#textarea.value)) });
    }

    #settings(text) {
      const { dataset, labels, ariaLabel, placeholder, readOnly, disabled } = this.#textarea;
      const isProse = dataset.editor === "markdown";
      this.#unit = indentUnitOf(text);
      return [
        Object.hasOwn(cm.modes, dataset.editor) ? cm.modes[dataset.editor] : [],
        isProse ? EditorView.lineWrapping : dataset.editor ? cm.closeBrackets() : [],
        placeholder ? cm.placeholder(placeholder) : [],
        cm.indentUnit.of(this.#unit),
        EditorState.readOnly.of(readOnly || disabled),
        EditorView.contentAttributes.of({
          "aria-label": ariaLabel ?? labels[0]?.textContent.trim() ?? "",
          "aria-description": grader.say("Tab indents. To leave, press Esc and then Tab."),
          spellcheck: String(isProse),
        }),
      ];
    }

    #changed() {
      const text = this.view.state.doc.toString();
      if (text === this.#textarea.value) return;
      nativeValue.set.call(this.#textarea, text);
      if (indentUnitOf(text) !== this.#unit) queueMicrotask(() => this.configure());
      this.#textarea.dispatchEvent(new Event("input", { bubbles: true }));
    }

    #take() {
      const { value } = this.#textarea, { doc } = this.view.state;
      if (value === doc.toString()) return;
      this.view.dispatch({ changes: { from: 0, to: doc.length, insert: value } });
      this.configure();
    }

    #follow(frame) {
      const textarea = this.#textarea, take = () => this.#take();
      // Out of sight but not `hidden`, since a browser must be able to focus an invalid field.
      textarea.classList.add("behind-editor");
      Object.assign(textarea, { tabIndex: -1, ariaHidden: "true" });
      Object.defineProperty(textarea, "value", {
        get: nativeValue.get,
        set(text) {
          nativeValue.set.call(textarea, text);
          take();
        },
      });
      textarea.focus = () => this.view.focus();
      textarea.addEventListener("input", () => {
        take();
        if (document.activeElement === textarea) this.goTo(Infinity);
      });
      textarea.form?.addEventListener("reset", () => setTimeout(take));
      addEventListener("pageshow", take); // The browser may have restored the form.
      for (const label of textarea.labels) {
        label.addEventListener("click", (event) => {
          event.preventDefault();
          this.view.focus();
        });
      }
      frame.addEventListener("input", (event) => event.stopPropagation()); // The textarea tells of it.
      frame.addEventListener("pointerdown", () => (this.#tabLeaves = false));
      frame.addEventListener("focusout", () => document.hasFocus() && (this.#tabLeaves = true));
      frame.addEventListener("keydown", ({ key }) => {
        if (key !== "Tab" && !MODIFIERS.includes(key)) this.#tabLeaves = key === "Escape";
      });
      new MutationObserver(() => this.configure())
        .observe(textarea, { attributeFilter: ["data-editor", "readonly", "disabled", "placeholder", "aria-label"] });
    }
  }

  // Null in a browser that is too old, which keeps the plain textarea.
  grader.editorOf = (textarea) => {
    if (!document.adoptedStyleSheets) return null;
    if (!editors.has(textarea)) editors.set(textarea, new CodeEditor(textarea));
    return editors.get(textarea);
  };
  const upgrade = () => {
    for (const textarea of document.querySelectorAll("textarea[data-editor]")) {
      // A copy of an upgraded textarea comes with an empty copy of its editor.
      if (!editors.has(textarea) && textarea.nextElementSibling?.matches(".editor")) textarea.nextElementSibling.remove();
      grader.editorOf(textarea);
    }
  };
  upgrade();
  new MutationObserver(upgrade).observe(document.body, { subtree: true, childList: true, attributeFilter: ["data-editor"] });
}
