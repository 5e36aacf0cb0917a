// Errors and hints, each under its line. The style sheet draws a note from an attribute: as an
// element, one under the last line would break the browser's own Select all.
editorLibraries.notes = (({ Decoration, EditorView, StateEffect, StateField }) => {
  const set = StateEffect.define(); // Takes a list of {line, kind, text}, with the errors first.

  function decorationsOf(notes, doc) {
    const lines = new Set(notes.map(({ line }) => line).filter((line) => line >= 1 && line <= doc.lines));
    return Decoration.set([...lines].map((line) => {
      const own = notes.filter((note) => note.line === line);
      const attributes = { "data-note": own.map(({ text }) => text).join("\n") };
      return Decoration.line({ class: own[0].kind, attributes }).range(doc.line(line).from);
    }), true);
  }

  const field = StateField.define({
    create: () => Decoration.none,
    update(placed, change) {
      const given = change.effects.find((effect) => effect.is(set));
      return given ? decorationsOf(given.value, change.state.doc) : placed.map(change.changes);
    },
    provide: (self) => EditorView.decorations.from(self),
  });
  return { set, field };
})(editorLibraries);
