// What bundle.min.js gives to our scripts, as `editorLibraries`. It holds no code of ours.
import { markdownLanguage } from "@codemirror/lang-markdown";
import { python } from "@codemirror/lang-python";
import { StreamLanguage } from "@codemirror/language";
import { c, cpp, csharp, java, kotlin } from "@codemirror/legacy-modes/mode/clike";
import { go } from "@codemirror/legacy-modes/mode/go";
import { javascript } from "@codemirror/legacy-modes/mode/javascript";
import { pascal } from "@codemirror/legacy-modes/mode/pascal";
import { rust } from "@codemirror/legacy-modes/mode/rust";
import { yaml } from "@codemirror/legacy-modes/mode/yaml";

export { autocompletion, closeBrackets, closeBracketsKeymap, completeAnyWord } from "@codemirror/autocomplete";
export { defaultKeymap, history, historyKeymap, indentLess, indentMore } from "@codemirror/commands";
export { HighlightStyle, bracketMatching, indentOnInput, indentUnit, syntaxHighlighting } from "@codemirror/language";
export { highlightSelectionMatches, search, searchKeymap } from "@codemirror/search";
export { Compartment, EditorState, StateEffect, StateField } from "@codemirror/state";
export {
  Decoration, EditorView, WidgetType, highlightActiveLine, highlightActiveLineGutter,
  highlightSpecialChars, keymap, lineNumbers, placeholder,
} from "@codemirror/view";
export { tags } from "@lezer/highlight";
export { xchacha20poly1305 } from "@noble/ciphers/chacha.js"; // Browsers have no cipher over plain HTTP.

// By the languages' keys in config.yaml.
export const modes = { python: python(), pypy: python(), markdown: markdownLanguage };
const others = { c, cpp, csharp, mono: csharp, go, java, javascript, kotlin, pascal, rust, yaml };
for (const [key, mode] of Object.entries(others)) modes[key] = StreamLanguage.define(mode);
