// Calls a student's JavaScript function, in the sandbox. ../wire.py has the protocol.
// With --check, it only checks the syntax of a file, as `node --check` would but for ES modules.
"use strict";
const fs = require("fs"), path = require("path"), vm = require("vm"), Module = require("module");
const { asScript, isWorthTelling, withoutTests, declaredNames } = require("./grader_script.cjs");

const MAX_DEPTH = 64;
const WRAPPER = ["exports", "require", "module", "__filename", "__dirname"];
const entry = path.resolve(process.argv.at(-1)), folder = path.dirname(__dirname);
const leave = process.reallyExit.bind(process), writeSync = fs.writeSync;
let firstError;
const forgive = (error) => { if (isWorthTelling(error, firstError)) firstError = error; };

function decoded(data) {
  // Numbers and BigInts cannot be mixed, so one large integer makes them all BigInts.
  let at = 0, needsBig = false, integer = Number;
  function take() {
    const end = data.indexOf(32, at), tag = String.fromCharCode(data[at]);
    const text = data.latin1Slice(at + 1, end), several = (f) => Array.from({ length: +text }, f);
    at = end + 1;
    switch (tag) {
      case "n": return null;
      case "b": return text === "1";
      case "f": return Number(text);
      case "i": needsBig ||= !Number.isSafeInteger(+text); return integer(text);
      case "s": return data.utf8Slice(at, (at += +text));
      case "e": return new Set(several(take));
      case "d": {
        const pairs = several(() => [take(), take()]);
        const isPlain = pairs.every(([key]) => typeof key === "string" || /^-?\d+$/.test(key) && !key.map);
        return isPlain ? Object.fromEntries(pairs) : new Map(pairs);
      }
      default: return several(take);
    }
  }
  const value = take();
  [at, integer] = [0, BigInt];
  return needsBig ? take() : value;
}

function encoded(value, depth = 0) {
  const text = (tag, string) => `${tag}${Buffer.byteLength(string)} ${string}`;
  const several = (tag, count, items) =>
    `${tag}${count} ${Array.from(items, (item) => encoded(item, depth + 1)).join("")}`;
  if (value === null || value === undefined) return "n ";
  if (typeof value === "boolean") return `b${+value} `;
  if (typeof value === "bigint" || Number.isInteger(value)) return `i${BigInt(value)} `;
  if (typeof value === "number") return `f${value} `;
  if (typeof value === "string") return text("s", value);
  if (depth < MAX_DEPTH && typeof value === "object") {
    if (Array.isArray(value) || ArrayBuffer.isView(value)) return several("a", value.length, value);
    if (value instanceof Set) return several("e", value.size, value);
    if (value instanceof Map) return several("d", value.size, [...value].flat());
    if ([null, Object.prototype].includes(Object.getPrototypeOf(value))) {
      const pairs = Object.entries(value);
      return several("o", pairs.length, pairs.flat());
    }
  }
  return text("x", `${value.constructor?.name ?? typeof value} object`);
}

// Compiles what is kept of a script, or else all of it. The function that comes of it hands its
// last argument a way to look a top-level name up.
function compiled(script, name, filename) {
  const ending = "\n;grader$scope((grader$name) => eval(grader$name));";
  const compile = (text) => vm.compileFunction(text + ending, [...WRAPPER, "grader$scope", "grader$failed"], { filename });
  try {
    return compile(withoutTests(script, name));
  } catch {
    return compile(script);
  }
}

// Makes every require() of a student's file run only what is kept of it, past any error.
function loadWithoutTests(name, scopes) {
  Module._extensions[".js"] = Module._extensions[".cjs"] = Module._extensions[".mjs"] = (module, file) => {
    const script = asScript(fs.readFileSync(file, "utf8"));
    const run = compiled(script, name, file);
    const keep = (lookUp) => scopes.set(file, { lookUp, module, names: declaredNames(script) });
    run.call(module.exports, module.exports, Module.createRequire(file), module, file, path.dirname(file), keep, forgive);
  };
}

function* files(name, under = folder) {
  if (under === folder) yield entry;
  for (const each of fs.readdirSync(under, { withFileTypes: true })) {
    const file = path.join(under, each.name);
    if (each.name.startsWith("grader-")) continue;
    if (each.isDirectory()) yield* files(name, file);
    else if (/\.[cm]?js$/.test(file) && fs.readFileSync(file, "utf8").includes(name)) yield file;
  }
}

function find(name, others) {
  const scopes = new Map(), isFunction = (each) => typeof each === "function";
  loadWithoutTests(name, scopes);
  for (const file of files(name)) {
    const exported = require(file), { lookUp, names = [] } = scopes.get(file) ?? {};
    const get = (each) => { try { return lookUp(each); } catch { return undefined; } };
    if (isFunction(get(name)) && get(name) !== builtIns.get(name)) return [get(name)];
    for (const owner of [exported, exported?.default, ...names.map(get)]) {
      if (Object.hasOwn(owner ?? {}, name) && isFunction(owner[name])) return [owner[name], owner];
      if (isFunction(owner) && Object.hasOwn(owner.prototype ?? {}, name)) return [owner.prototype[name], new owner()];
    }
    const whole = [exported, exported?.default].find(isFunction);
    if (whole && ["", "default", "exports", name].includes(whole.name)) return [whole];
    others.push(...names.filter((each) => isFunction(get(each))));
  }
  return [];
}

// Returns how many parameters the function has, if it cannot be meant for so many arguments.
function wrongCount(found, count) {
  const text = Function.prototype.toString.call(found);
  const parameters = /^[^(=]*\(([^)]*)/.exec(text)?.[1] ?? "";
  const takesMore = /=|\.\.\./.test(parameters) || /\barguments\b|\[native code]/.test(text);
  return found.length > count || (found.length < count && !takesMore) ? found.length : null;
}

function raised(error) {
  const names = [], isObject = error instanceof Object;
  for (let each = isObject && Object.getPrototypeOf(error); each; each = Object.getPrototypeOf(each)) {
    names.push(String(each.constructor?.name));
  }
  const stack = String(error?.stack ?? error).split("\n").filter((line) => !/grader-function|node:/.test(line));
  const said = stack.join("\n").replaceAll(`${folder}/`, "");
  const [, file = "", line = 0] = /^ +at (?:.*\()?(.+\.[cm]?js):(\d+)/m.exec(said) ?? [];
  writeSync(2, `${said}\n`);
  return ["raised", isObject ? names : ["Error"], String(error?.message ?? error), file, +line];
}

async function outcome(name, onlyLooks, values, watched) {
  try {
    const others = [], [found, owner] = find(name, others);
    if (!found) return ["missing", others, ""];
    if (onlyLooks) {
      const count = wrongCount(found, values.length);
      return count === null ? ["ready"] : ["count", count];
    }
    const result = found.apply(owner, values);
    return ["returned", result instanceof Promise ? await result : result, watched.map((place) => values[place])];
  } catch (error) {
    if (firstError && /^(?:Reference|Type)Error/.test(error?.name)) raised(firstError);
    return raised(error);
  }
}

const builtIns = new Map();
if (process.argv.includes("--check")) {
  try {
    const script = asScript(fs.readFileSync(entry, "utf8")), filename = path.basename(entry);
    // An ES module may await at its top level.
    vm.compileFunction(/\bawait\b/.test(script) ? `async () => { ${script}\n}` : script, [], { filename });
  } catch (error) {
    console.error(error.stack.replace(/\n +at .*/g, ""));
    process.exitCode = 1;
  }
} else {
  const [token, ...request] = decoded(fs.readFileSync(0));
  builtIns.set(request[0], globalThis[request[0]]);
  process.argv.splice(1, 1);
  outcome(...request).then((report) => {
    const data = Buffer.from(token + encoded(report) + token);
    for (let done = 0; done < data.length; ) done += writeSync(1, data, done);
    leave(0); // Timers and exit handlers are no part of the call.
  });
}
