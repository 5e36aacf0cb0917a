// Errors and hints, each under its line.
editorLibraries.notes = (({ Decoration, EditorView, StateEffect, StateField, WidgetType }) => {
  class NoteWidget extends WidgetType {
    constructor(note) {
      super();
      this.note = note;
    }

    eq({ note }) {
      return note.kind === this.note.kind && note.text === this.note.text;
    }

    toDOM() {
      return grader.element("div", { className: `note ${this.note.kind}` }, this.note.text);
    }
  }

  const set = StateEffect.define(); // Takes a list of {line, kind, text}.
  const decorationsOf = (notes, doc) => Decoration.set(
    notes.filter(({ line }) => line >= 1 && line <= doc.lines).flatMap((note) => [
      Decoration.line({ class: note.kind }).range(doc.line(note.line).from),
      Decoration.widget({ widget: new NoteWidget(note), block: true, side: 1 }).range(doc.line(note.line).to),
    ]), true);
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
