// Edits of a student's JavaScript, in which every line keeps its number.
"use strict";

const NOT_CODE = new RegExp([
  /\/\/.*|\/\*[^]*?\*\//, // comments
  /"(?:\\[^]|[^"\\\n])*"|'(?:\\[^]|[^'\\\n])*'|`(?:\\[^]|\$\{(?:[^{}]|\{[^{}]*\})*\}|[^`\\])*`/,
  /(?=\/)(?<=(?:[=(,:;!&|?{[>]|\breturn)\s{0,9})\/(?:\\.|\[(?:\\.|[^\]\\\n])*\]|[^/\\\n[])+\//,
].map((each) => each.source).join("|"), "g");
const NAME = String.raw`[\p{L}\p{N}_$]+`;
const DEFINITION = /^(?:async\s+)?function\b|^class\b/;
const BINDING = /^(?:const|let|var)\b/;
const FUNCTION_VALUE = new RegExp(
  String.raw`^(?:(?:const|let|var)\s+)?(?:${NAME}\.)*(${NAME})\s*=\s*(?:async\b\s*)?` +
  String.raw`(?:function\b|class\b|(?:\([^]*?\)|${NAME})\s*=>)`, "u");
const READS = /\b(?:prompt|question\w*|createInterface)\s*\(|\bprocess\.(?:stdin|exit)\b|\breadFileSync\s*\(\s*0|\bawait\b/;
const CHANGE = String.raw`(?<![.\w])(${NAME})\s*(?:(?:\[[^\]]*\]\s*)*=(?![=>])|\.(?:push|set|add)\b)`;
const GOES_ON = /^\s*(?:[-+*/%.,?:=&|<>([{](?!(?<=\+)\+|(?<=-)-)|(?:else|catch|finally|instanceof)\b)/;
const UNFINISHED = /(?:(?<![+-])[-+]|[*/%.,?:=&|<>!]|\b(?:else|do|const|let|var|new|function))$/;

// Blanks out comments and literals, but for the code in templates. All the rest keeps its place.
function codeOnly(text) {
  return text.replace(NOT_CODE, (found) => {
    if (/^\/[/*]/.test(found)) return found.replace(/[^\n]/g, " ");
    const blank = (part, at) => (at % 2 ? part.replace(/[^\p{L}\d_$()]/gu, (c) => " ".repeat(c.length)) : '"'.repeat(part.length));
    const isBalanced = (part) => part.split("(").length === part.split(")").length;
    const parts = found[0] === "`" ? found.split(/(\$\{[^{}]*\})/) : [found];
    return parts.map((part, at) => blank(part, isBalanced(part) ? at : 0)).join("");
  });
}

// Yields the start and end of each top-level statement.
function* statements(code) {
  let start = 0, depth = 0;
  for (const { 0: sign, index } of code.matchAll(/[()[\]{};\n]/g)) {
    depth += "([{".includes(sign) - ")]}".includes(sign);
    if (depth || !"};\n".includes(sign)) continue;
    const sofar = code.slice(start, index + 1).trim(), next = code.slice(index + 1).trimStart().slice(0, 20);
    const endsABlock = sign === "}" && (DEFINITION.test(sofar) || /^(?:if|for|while|try|switch)\b/.test(sofar));
    if (!sofar || /^(?:else|catch|finally)\b/.test(next) || (/^do\b/.test(sofar) && !/\)\s*;?$/.test(sofar))) continue;
    const lacksABody = /(?:^|\belse\s+)(?:if|for|while)\s*\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)$/.test(sofar);
    const endsALine = sign === "\n" && !GOES_ON.test(next) && !UNFINISHED.test(sofar) && !lacksABody;
    if (sign === ";" || endsABlock || endsALine) {
      yield span(code, start, index + 1);
      start = index + 1;
    }
  }
  if (code.slice(start).trim()) yield span(code, start, code.length);
}

function span(code, start, end) {
  const part = code.slice(start, end);
  return [end - part.trimStart().length, start + part.trimEnd().length];
}

function rewritten(text, change) {
  const code = codeOnly(text);
  let result = "", done = 0;
  for (const [start, end] of statements(code)) {
    const old = text.slice(start, end), made = change(old, code.slice(start, end));
    const lostLines = old.split("\n").length - made.split("\n").length;
    result += text.slice(done, start) + made + "\n".repeat(lostLines);
    done = end;
  }
  return result + text.slice(done);
}

// Turns an ES module's imports and exports into CommonJS.
function asScript(text) {
  const exported = [];
  const names = (list) => list.split(",").map((each) => each.trim().split(/\s+as\s+/)).filter(([name]) => name);
  const script = rewritten(text.replace(/^\uFEFF?#!/, "//"), (old, code) => {
    let found;
    if ((found = /^import\b(?!\s*[(.])\s*(?:([^]*?)\s*from\s*)?(["'].*?["'])/.exec(old))) {
      const [, what = "", from] = found, bound = [];
      const first = /^[^\s{*,]+/.exec(what), all = /\*\s*as\s+(\S+)/.exec(what), some = /\{([^]*)\}/.exec(what);
      if (first) bound.push(`${first[0]} = require(${from}).default ?? require(${from})`);
      if (all) bound.push(`${all[1]} = require(${from})`);
      if (some) bound.push(`{${names(some[1]).map((pair) => pair.join(": "))}} = require(${from})`);
      return bound.length ? `const ${bound};` : `require(${from});`;
    }
    if (!/^export\b/.test(code)) return old;
    if ((found = /^export\s*(?:\*|\{([^]*)\})\s*from\s*(["'].*?["'])/.exec(old))) {
      const each = names(found[1] ?? "").map((pair) => `exports.${pair.at(-1)} = require(${found[2]}).${pair[0]};`);
      return each.join("") || `Object.assign(exports, require(${found[2]}));`;
    }
    if ((found = /^export\s*\{([^]*)\}/.exec(code))) return exported.push(...names(found[1])), "";
    const rest = old.replace(/^export[ \t]*(default\b)?[ \t]*/, ""), isDefault = /^export\s+default\b/.test(code);
    const [name] = DEFINITION.test(rest) || BINDING.test(rest) ? declaredNames(rest, "^") : [];
    if (name) exported.push([name, isDefault ? "default" : name]);
    return name || !isDefault ? rest : `exports.default = ${rest}`;
  });
  return script + exported.map((pair) => `\n;exports.${pair.at(-1)} = ${pair[0]};`).join("");
}

function declaredNames(text, where = "\\b") {
  const pattern = new RegExp(String.raw`${where}(?:async\s+)?(?:function\b\s*\*?|(?:class|const|let|var)\s)\s*(${NAME})`, "gu");
  return Array.from(codeOnly(text).matchAll(pattern), (found) => found[1]);
}

// Makes an error in a top-level statement stop nothing: it goes to grader$failed(), which the
// caller provides. `isLeftOut` gets each statement but a declaration, and its code alone.
function forgiving(text, isLeftOut = () => false) {
  const whole = codeOnly(text);
  // A literal was misread, so the statements cannot be told apart.
  if (whole.split(/[([{]/).length !== whole.split(/[)\]}]/).length) return text;
  return rewritten(text, (old, code) => {
    if (DEFINITION.test(code) || /^"+;?$/.test(code)) return old;
    if (isLeftOut(old, code)) return ";";
    return `try { ${old.replace(BINDING, "var")} } catch (grader$error) { grader$failed(grader$error); }`;
  });
}

// Tells whether a top-level error may be why a name has no value. A missing module always may.
function isWorthTelling(error, isExplained) {
  return !isExplained || error?.code === "MODULE_NOT_FOUND";
}

// Leaves out the top-level code that reads, prints, or tries the function out. The rest may set up
// what the function needs, as does code that calls it to fill a table that it reads.
function withoutTests(text, name) {
  const whole = codeOnly(text), bodies = new Map();
  const nameOf = (code) => (DEFINITION.test(code) ? declaredNames(code, "^")[0] : FUNCTION_VALUE.exec(code)?.[1]);
  const all = (pattern, code) => Array.from(code.matchAll(new RegExp(pattern, "gu")), (found) => found[1]);
  const callsAny = (code, names) => all(String.raw`(${NAME})\s*\(`, code).some((each) => names.has(each));
  for (const each of statements(whole)) bodies.set(nameOf(whole.slice(...each)), whole.slice(...each));
  bodies.delete(undefined);
  const callers = (names) => {
    for (const known of names) for (const [each, code] of bodies) if (callsAny(code, new Set([known]))) names.add(each);
    return names;
  };
  const readers = callers(new Set([...bodies.keys()].filter((each) => READS.test(bodies.get(each)))));
  const testers = callers(new Set([name])), needed = new Set([name]);
  for (const each of needed) {
    const code = bodies.get(each) ?? "", local = declaredNames(code);
    for (const word of all(`(?<![.\\w])(${NAME})`, code)) if (!local.includes(word)) needed.add(word);
  }
  const fills = (code, local = []) => all(CHANGE, code).some((each) => needed.has(each) && !local.includes(each));
  const fillers = new Set([...bodies].filter(([each, code]) => !needed.has(each) && fills(code, [each, ...declaredNames(code)])).map(([each]) => each));
  return forgiving(text, (old, code) => {
    // A function or an object in a value may hold the calls, which then do not happen yet.
    const onlyDefines = nameOf(code) || declaredNames(code).includes(name) || /^[^(]*=\s*\{/.test(code);
    const reads = READS.test(code) || old.includes("/dev/stdin") || callsAny(code, readers);
    const isATest = callsAny(code, testers) && !fills(code, [name]) && !callsAny(code, fillers);
    const isMain = /^console\s*\.|^if\s*\(\s*require\.main/.test(code);
    return isMain || (!onlyDefines && (reads || isATest));
  });
}

module.exports = { asScript, forgiving, isWorthTelling, withoutTests, declaredNames };
