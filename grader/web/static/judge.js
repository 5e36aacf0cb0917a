// What the scripts share. Every page works without them. `fromServer` is written by pages.py.
const grader = {
  patienceMs: 15000,
  words: fromServer.words[document.documentElement.lang.slice(0, 2)],

  // Gives a message of script_words.py in the page's language.
  say: (text, blanks = {}) => (grader.words[text] ?? text).replace(/\{(\w+)\}/g, (_, name) => blanks[name]),

  element(tag, properties = {}, ...children) {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children);
    return made;
  },
};
