// The editor's colours. They are the page's own variables, so they follow light and dark.
editorLibraries.look = (({ EditorView, HighlightStyle, syntaxHighlighting, tags }) => [
  EditorView.theme({
    "&": {
      maxHeight: "var(--editor-most, 75vh)",
      color: "var(--ink)", background: "var(--paper)", fontSize: "var(--editor-font)",
    },
    "&.cm-focused": { outline: "none" },
    ".cm-scroller": {
      fontFamily: 'ui-monospace, "Cascadia Mono", Menlo, Consolas, monospace', lineHeight: "1.45",
      overflow: "auto",
    },
    ".cm-content": { caretColor: "var(--ink)" },
    ".cm-content, .cm-gutter": { minHeight: "var(--editor-least, var(--editor-rows))" },
    ".cm-gutters": { color: "var(--quiet)", background: "var(--panel)", borderColor: "var(--rule)" },
    ".cm-activeLine, .cm-activeLineGutter": { background: "none" },
    "&.cm-focused .cm-activeLine, &.cm-focused .cm-activeLineGutter": { background: "#8881" },
    ".cm-selectionMatch, &.cm-focused .cm-matchingBracket": { background: "#8884" },
    ".cm-searchMatch": { background: "var(--doubt-wash)", outline: "1px solid var(--doubt)" },
    ".cm-specialChar": { color: "var(--bad)" },
    ".cm-placeholder": { color: "var(--quiet)" },
    ".cm-panels, .cm-tooltip": { color: "var(--ink)", background: "var(--panel)", borderColor: "var(--rule)" },
    ".cm-textfield, .cm-button": {
      color: "inherit", background: "var(--paper)", border: "1px solid var(--quiet)", borderRadius: "4px", fontSize: "90%",
    },
    ".cm-panel.cm-search [name=close]": { color: "inherit", fontSize: "1.2rem" },
    ".cm-line.error, &.cm-focused .cm-line.error": { background: "var(--bad-wash)" },
    ".cm-line.hint, &.cm-focused .cm-line.hint": { background: "var(--doubt-wash)" },
    "[data-note]::after": {
      content: "attr(data-note)", display: "block", boxSizing: "border-box", maxWidth: "calc(100cqw - 4rem)",
      padding: ".1rem .5rem .2rem",
      borderLeft: "3px solid", font: ".85rem/1.35 system-ui, sans-serif", whiteSpace: "pre-wrap", overflowWrap: "anywhere",
    },
    ".error::after": { color: "var(--bad)" },
    ".hint::after": { color: "var(--doubt)" },
  }),
  syntaxHighlighting(HighlightStyle.define([
    { tag: [tags.keyword, tags.meta, tags.processingInstruction], color: "var(--fault)" },
    { tag: [tags.string, tags.regexp, tags.monospace], color: "var(--good)" },
    { tag: [tags.number, tags.bool, tags.atom, tags.null, tags.link, tags.escape], color: "var(--link)" },
    { tag: [tags.typeName, tags.className, tags.standard(tags.variableName)], color: "var(--doubt)" },
    { tag: [tags.function(tags.variableName), tags.function(tags.definition(tags.variableName))], color: "var(--link)" },
    { tag: tags.comment, color: "var(--quiet)", fontStyle: "italic" },
    { tag: [tags.heading, tags.strong], fontWeight: "700" },
    { tag: tags.emphasis, fontStyle: "italic" },
  ])),
])(editorLibraries);
