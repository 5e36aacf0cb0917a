// Errors and hints, each under its line. One moves with its line, and goes when that is edited.
editorLibraries.notes = (({ Decoration, EditorView, StateEffect, StateField, WidgetType }) => {
  class NoteWidget extends WidgetType {
    constructor(note) {
      super();
      this.note = note;
    }

    toDOM() {
      return grader.element("div", { className: `note ${this.note.kind}` }, this.note.text);
    }
  }

  const set = StateEffect.define(); // Takes a list of {line, kind, text}.
  const field = StateField.define({
    create: () => [],
    update(placed, change) {
      const { doc } = change.state;
      const given = change.effects.find((effect) => effect.is(set))?.value;
      if (given) {
        return given.filter(({ line }) => line >= 1 && line <= doc.lines)
          .map((note) => ({ widget: new NoteWidget(note), line: doc.line(note.line) }));
      }
      if (!change.docChanged) return placed;
      return placed.flatMap(({ widget, line }) => {
        const places = [change.changes.mapPos(line.from, 1), change.changes.mapPos(line.from, -1)];
        const now = places.map((at) => doc.lineAt(at)).find(({ text }) => text === line.text);
        return now ? { widget, line: now } : [];
      });
    },
    provide: (self) => EditorView.decorations.from(self, (placed) => Decoration.set(
      placed.flatMap(({ widget, line }) => [
        Decoration.line({ class: widget.note.kind }).range(line.from),
        Decoration.widget({ widget, block: true, side: 1 }).range(line.to),
      ]), true)),
  });
  return { set, field };
})(editorLibraries);
