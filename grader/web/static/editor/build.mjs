// Makes bundle.min.js from entry.mjs, and LICENSES.txt from the packages that went into it.
import { readFileSync, writeFileSync } from "node:fs";
import { buildSync } from "esbuild";

const { metafile } = buildSync({
  entryPoints: ["entry.mjs"], outfile: "bundle.min.js", bundle: true, minify: true, metafile: true,
  format: "iife", globalName: "editorLibraries", target: "es2021", legalComments: "none",
  banner: { js: '/* CodeMirror 6 and noble-ciphers, under the MIT licence: see LICENSES.txt. */\n"use strict";' },
});
const used = Object.entries(metafile.outputs["bundle.min.js"].inputs)
  .filter(([, input]) => input.bytesInOutput)
  .flatMap(([path]) => path.match(/node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? []);
const notices = [...new Set(used)].sort().map((folder) => {
  const { name, version } = JSON.parse(readFileSync(`${folder}/package.json`));
  return `==== ${name} ${version}\n\n${readFileSync(`${folder}/LICENSE`, "utf8").trim()}\n`;
});
writeFileSync("LICENSES.txt", notices.join("\n"));
