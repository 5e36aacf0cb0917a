"use strict";
const table = document.querySelector("#grades table");
const headings = [...table.tHead.rows[0].cells];
const rows = [...table.tBodies[0].rows];

// An ungraded cell has no value, and goes last in either direction.
function sortBy(column) {
  const before = headings[column].getAttribute("aria-sort");
  const ascending = before ? before === "descending" : column === 0;
  const key = (row) => {
    const value = row.cells[column].dataset.value;
    return value === undefined ? Number.MAX_VALUE : (ascending ? 1 : -1) * value;
  };
  const sorted = rows.map((row) => [key(row), row]).sort((a, b) => a[0] - b[0]);
  const body = table.tBodies[0];
  body.replaceChildren();
  for (const [, row] of sorted) body.append(row);
  for (const heading of headings) heading.removeAttribute("aria-sort");
  headings[column].setAttribute("aria-sort", ascending ? "ascending" : "descending");
}
headings.forEach((heading, column) => heading.addEventListener("click", () => sortBy(column)));

const plain = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
const search = document.querySelector("#grades input");
search.hidden = false;
search.addEventListener("input", () => {
  const words = plain(search.value).split(/\s+/);
  for (const row of rows) {
    const name = plain(row.cells[0].textContent);
    row.hidden = !words.every((word) => name.includes(word));
  }
});
