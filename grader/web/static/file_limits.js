// Refuses chosen files that are more than their form may send, before any of them is sent.
// A form may have its own data-most-bytes, data-most-files and data-too-large.
addEventListener("change", ({ target }) => {
  if (target.type !== "file" || !target.form) return;
  const BYTES_A_FILE = 150; // What a request needs for a file, beside its path and content.
  const { mostBytes = fromServer.mostBytes, mostFiles = fromServer.mostFiles, tooLarge } = target.form.dataset;
  const inputs = [...target.form.elements].filter((each) => each.type === "file");
  const files = inputs.flatMap((input) => [...input.files]);
  const size = files.reduce((sum, each) => sum + each.size + each.webkitRelativePath.length + BYTES_A_FILE, 0);
  const fits = size < mostBytes && files.length <= mostFiles;
  const why = tooLarge ?? grader.say(
    "This cannot be sent: the limit is {size} MiB and {count} files at a time. Check that you chose the right file.",
    { size: Math.floor(mostBytes / 2 ** 20), count: mostFiles });
  for (const input of inputs) input.setCustomValidity(fits || !input.files.length ? "" : why);
  if (!fits) target.reportValidity();
});
