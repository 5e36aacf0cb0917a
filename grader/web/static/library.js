// Narrows the library's rows to those that hold what is typed, whatever its case and accents.
for (const input of document.querySelectorAll("[data-filters]")) {
  const shelves = document.getElementById(input.dataset.filters);
  const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
  const narrow = () => {
    for (const row of shelves.querySelectorAll("tbody tr")) row.hidden = !plain(row.textContent).includes(plain(input.value));
  };
  input.closest("[data-needs-script]").hidden = false;
  input.addEventListener("input", narrow);
  shelves.addEventListener("renewed", narrow);
}
