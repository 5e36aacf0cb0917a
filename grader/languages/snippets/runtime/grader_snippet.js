// Loads a student's program, and runs one snippet in its scope. See ../base.py.
"use strict";
const fs = require("fs"), path = require("path"), vm = require("vm"), Module = require("module");

const job = fs.readFileSync(".grader-job", "utf8");
fs.unlinkSync(".grader-job");
const mark = job.split(" ", 1)[0], code = job.slice(job.indexOf("\n") + 1);
const write = fs.writeSync, exit = process.exit;
process.argv.splice(1, 1);
const file = process.argv[1];
const text = fs.readFileSync(file, "utf8").replace(/^#!/, "//");

// A program that reads the input has a main part of its own, which may fail on a test's input.
const hasMain = /\bstdin\b|readFileSync\(\s*0|readline/.test(text);
const forgive = (error) => { if (!hasMain) report(error); };

// Prints a stack that holds only the student's lines and the snippet's.
function report(error) {
  const lines = String(error?.stack ?? `Error: uncaught ${error}`).split("\n");
  const isOurs = (line) => /^ +at .*(?:grader_snippet|node:|\[eval\]|__evaluate)/.test(line);
  write(2, lines.filter((line) => !isOurs(line)).join("\n") + `\n\nNode.js ${process.version}\n`);
  exit.call(process, 1);
}

function load() {
  const own = new Module(file);
  own.filename = file;
  Module._cache[file] = own;
  const isStrict = /^(?:\s|\/\/.*\n|\/\*[^*]*\*+(?:[^/*][^*]*\*+)*\/)*["']use strict["']/.test(text);
  const first = `${isStrict ? '"use strict";' : ""} arguments[5](function __evaluate() { return eval(arguments[0]); });\n`;
  const names = ["exports", "require", "module", "__filename", "__dirname"];
  const body = vm.compileFunction(first + text, names, { filename: file, lineOffset: -1 });
  let evaluate;
  try {
    body.call(own.exports, own.exports, Module.createRequire(file), own, file, path.dirname(file),
              (given) => { evaluate = given; });
  } catch (error) {
    forgive(error);
  }
  return evaluate;
}

// Brings in each name that the snippet lacks, if just one other file exports it.
function addFromOtherFiles(evaluate) {
  const folder = path.dirname(file);
  const others = fs.readdirSync(folder).map((name) => path.join(folder, name))
    .filter((each) => /\.c?js$/.test(each) && each !== file && each !== __filename);
  for (const name of new Set(others.length ? code.match(/(?<![\w.$])[A-Za-z_]\w*/g) : [])) {
    const defines = new RegExp(`^(?:(?:async )?function\\*?|class|const|let|var) +${name}\\b(?! *= *require)`, "m");
    const owners = others.filter((each) => defines.test(fs.readFileSync(each, "utf8")));
    if (owners.length === 1 && evaluate(`typeof ${name}`) === "undefined") {
      const exported = require(owners[0]);
      const value = exported?.name === name ? exported : exported?.[name];
      if (value !== undefined) globalThis[name] = value;
    }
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
  addFromOtherFiles(evaluate);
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
const evaluate = load();
// The student's own timers and callbacks finish first.
process.once("beforeExit", () => setImmediate(runSnippet, evaluate));
