const table = document.querySelector("#rules");
const rows = [...table.tBodies[0].rows];

document.querySelector("#search").addEventListener("input", ({ target }) => {
  const terms = target.value.toLowerCase().replaceAll("->", "→").split(/\s+/);
  for (const row of rows) row.hidden = !terms.every((term) => row.dataset.text.includes(term));
  document.querySelector("#shown").textContent = rows.filter((row) => !row.hidden).length;
});

for (const heading of table.tHead.rows[0].cells) {
  heading.addEventListener("click", () => {
    const sign = heading.ariaSort === "descending" ? 1 : -1;
    const key = (row) => row.cells[heading.cellIndex].dataset.key;
    for (const other of heading.parentElement.cells) other.ariaSort = null;
    heading.ariaSort = sign > 0 ? "ascending" : "descending";
    table.tBodies[0].append(...rows.sort((a, b) => sign * (key(a) - key(b) || key(a).localeCompare(key(b)))));
  });
}
