// Loads a student's program, and runs one snippet in its scope. See ../base.py.
"use strict";
const fs = require("fs"), path = require("path"), vm = require("vm"), Module = require("module");

const job = fs.readFileSync(".grader-job", "utf8");
fs.unlinkSync(".grader-job");
const mark = job.split(" ", 1)[0], code = job.slice(job.indexOf("\n") + 1);
const write = fs.writeSync, exit = process.exit;
process.argv.splice(1, 1);
const entry = process.argv[1], files = filesIn(__dirname);
const read = (file) => fs.readFileSync(file, "utf8").replace(/^#!/, "//");

// A program that reads the input has a main part of its own, which may fail on a test's input.
const hasMain = files.some((file) => /\bstdin\b|readFileSync\(\s*0|readline/.test(read(file)));
const forgive = (error) => { if (!hasMain) report(error); };

// Prints a stack that holds only the student's lines and the snippet's.
function report(error) {
  const lines = String(error?.stack ?? `Error: uncaught ${error}`).split("\n");
  const isOurs = (line) => /^ +at .*(?:grader_snippet|node:|\[eval\]|__evaluate)/.test(line);
  write(2, lines.filter((line) => !isOurs(line)).join("\n") + `\n\nNode.js ${process.version}\n`);
  exit.call(process, 1);
}

// Runs a file, and returns a function that evaluates code in its scope. Of an ES module, only the
// exports can be reached.
async function load(file) {
  const text = read(file);
  const isStrict = /^(?:\s|\/\/.*\n|\/\*[^*]*\*+(?:[^/*][^*]*\*+)*\/)*["']use strict["']/.test(text);
  const first = `${isStrict ? '"use strict";' : ""} arguments[5](function __evaluate() { return eval(arguments[0]); });\n`;
  const names = ["exports", "require", "module", "__filename", "__dirname"];
  let body, evaluate;
  try {
    body = vm.compileFunction(first + text, names, { filename: file, lineOffset: -1 });
  } catch {
    Object.assign(globalThis, await import(file).catch(forgive));
    return (code) => (0, eval)(code);
  }
  const own = Module._cache[file] = Object.assign(new Module(file), { filename: file });
  try {
    body.call(own.exports, own.exports, Module.createRequire(file), own, file, path.dirname(file),
              (given) => { evaluate = given; });
  } catch (error) {
    forgive(error);
  }
  return evaluate;
}

function filesIn(folder) {
  return fs.readdirSync(folder, { withFileTypes: true }).flatMap((each) => {
    const name = path.join(folder, each.name);
    return each.isDirectory() ? filesIn(name) : /\.[cm]?js$/.test(name) && name !== __filename ? [name] : [];
  });
}

// Brings in each name that the snippet lacks, if just one other file defines it.
async function addFromOtherFiles(evaluate) {
  const others = files.filter((each) => each !== entry), scopes = {};
  for (const name of new Set(code.match(/(?<![\w.$])[A-Za-z_]\w*/g))) {
    const defines = new RegExp(
      `(?:^|; *(?=export))(?:export +(?:default +)?)?(?:(?:async )?function\\*?|class|const|let|var) +${name}\\b(?! *= *require)`, "m");
    const owners = others.filter((each) => defines.test(read(each)));
    if (owners.length !== 1 || evaluate(`typeof ${name}`) !== "undefined") continue;
    const exported = Module._cache[owners[0]]?.exports;
    const value = exported?.name === name ? exported : exported?.[name];
    globalThis[name] = value ?? (scopes[owners[0]] ??= await load(owners[0]))(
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
  if (hasMain) rewindInput();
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
if (hasMain) process.exit = () => { throw new Error("the program ended"); };
load(entry).then(async (evaluate) => {
  await addFromOtherFiles(evaluate);
  // The student's own timers and callbacks finish first.
  process.once("beforeExit", () => setImmediate(runSnippet, evaluate));
}).catch(report);
