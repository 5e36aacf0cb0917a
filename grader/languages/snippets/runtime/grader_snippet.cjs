// Loads a student's program, and runs one snippet in its scope. See ../base.py.
"use strict";
const fs = require("fs"), path = require("path"), vm = require("vm"), Module = require("module");
const { asScript, forgiving, isWorthTelling } = require("./grader_script.cjs");

const job = fs.readFileSync(".grader-job", "utf8");
fs.unlinkSync(".grader-job");
const mark = job.split(" ", 1)[0], code = job.slice(job.indexOf("\n") + 1);
const write = fs.writeSync, exit = process.exit;
process.argv.splice(1, 1);
const entry = process.argv[1], files = filesIn(__dirname);
const read = (file) => fs.readFileSync(file, "utf8").replace(/^#!/, "//");

const ownFiles = read(`${__dirname}/grader_own_files`).split("\n").map((name) => path.join(__dirname, name));
const readsInput = files.some((file) => /\bstdin\b|readFileSync\(\s*0|readline/.test(read(file)));
const scopes = new Map(); // For each file that is loaded, a function that evaluates code in its scope.
let firstError;
const forgive = (error) => { if (isWorthTelling(error, firstError || readsInput)) firstError = error; };

// Prints a stack that holds only the student's lines and the snippet's.
function report(error) {
  // The top level's error may be why a name has no value.
  const isExplained = firstError?.stack && /^(?:Reference|Type)Error/.test(error?.name);
  const stacks = [...(isExplained ? [firstError.stack] : []), error?.stack ?? `Error: uncaught ${error}`];
  const isOurs = (line) => /^ +at .*(?:grader_snippet|node:|\[eval\]|__evaluate)/.test(line);
  const lines = stacks.join("\n").split("\n").filter((line) => !isOurs(line));
  write(2, `${lines.join("\n")}\n\nNode.js ${process.version}\n`);
  exit.call(process, 1);
}

// Runs a file past any error. Returns false if it can be run only as an ES module.
function run(own, file) {
  const text = read(file), script = asScript(text);
  const isStrict = script !== text || /^(?:\s|\/\/.*\n|\/\*[^*]*\*+(?:[^/*][^*]*\*+)*\/)*["']use strict["']/.test(text);
  const first = `${isStrict ? '"use strict";' : ""} grader$scope(function __evaluate() { return eval(arguments[0]); });\n`;
  const names = ["exports", "require", "module", "__filename", "__dirname", "grader$scope", "grader$failed"];
  const compiled = (each) => {
    try {
      return vm.compileFunction(first + each, names, { filename: file, lineOffset: -1 });
    } catch {
      return null;
    }
  };
  const body = compiled(forgiving(script)) ?? compiled(script) ?? compiled(text);
  try {
    body?.call(own.exports, own.exports, Module.createRequire(file), own, file, path.dirname(file),
               (given) => scopes.set(file, given), forgive);
  } catch (error) {
    forgive(error);
  }
  return Boolean(body);
}

// Returns a file's scope. Of an ES module that awaits at its top level, only the exports are reached.
async function load(file) {
  if (!scopes.has(file) && !run(Module._cache[file] = Object.assign(new Module(file), { filename: file }), file)) {
    delete Module._cache[file];
    Object.assign(globalThis, await import(file).catch(forgive));
    scopes.set(file, (code) => (0, eval)(code));
  }
  return scopes.get(file);
}

function filesIn(folder) {
  return fs.readdirSync(folder, { withFileTypes: true }).flatMap((each) => {
    const name = path.join(folder, each.name);
    return each.isDirectory() ? filesIn(name) : /\.[cm]?js$/.test(name) && !each.name.startsWith("grader_") ? [name] : [];
  });
}

// Brings in each name that the snippet lacks, if just one other file defines it.
async function addFromOtherFiles(evaluate) {
  const others = files.filter((each) => each !== entry);
  for (const name of new Set(code.match(/(?<![\w.$])[A-Za-z_]\w*/g))) {
    const defines = new RegExp(
      `(?:^|; *(?=export))(?:export +(?:default +)?)?(?:(?:async )?function\\*?|class|const|let|var) +${name}\\b(?! *= *require)`, "m");
    const owners = others.filter((each) => defines.test(read(each)));
    if (owners.length !== 1 || evaluate(`typeof ${name}`) !== "undefined") continue;
    const exported = Module._cache[owners[0]]?.exports;
    const value = exported?.name === name ? exported : exported?.[name];
    globalThis[name] = value ?? (await load(owners[0]))(
      `typeof ${name} === "undefined" ? globalThis.default : ${name}`);
  }
}

function rewindInput() {
  const again = fs.openSync("/dev/stdin", "r");
  const input = fs.readFileSync(again);
  fs.closeSync(again);
  fs.writeFileSync(".grader-input", input);
  fs.closeSync(0);
  fs.openSync(".grader-input", "r");  // It takes the lowest free descriptor.
  fs.unlinkSync(".grader-input");
  const stream = () => fs.createReadStream(null, { fd: 0, autoClose: false });
  let stdin;
  Object.defineProperty(process, "stdin", { get: () => (stdin ??= stream()) });
}

function runSnippet(evaluate) {
  process.off("uncaughtException", forgive).on("uncaughtException", report);
  process.exit = exit;
  if (readsInput) rewindInput();
  const finish = () => process.once("beforeExit", () => write(1, `${mark}>`));
  write(1, `${mark}<`);
  if (/\bawait\b/.test(code)) {
    evaluate(`(async () => { ${code}\n})()\n//# sourceURL=<test>`).then(finish, report);
  } else {
    evaluate(`${code}\n//# sourceURL=<test>`);
    finish();
  }
}

process.on("uncaughtException", forgive);
process.exit = () => { throw new Error("the program ended"); };
const usual = Module._extensions[".js"]; // It serves every ending that has no loader of its own.
Module._extensions[".js"] = (module, file) => (ownFiles.includes(file) && run(module, file)) || usual(module, file);
load(entry).then(async (evaluate) => {
  await addFromOtherFiles(evaluate);
  // The student's own timers and callbacks finish first.
  process.once("beforeExit", () => setImmediate(runSnippet, evaluate));
}).catch(report);
