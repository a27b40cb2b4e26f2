// A table in a .fit box that would scroll sideways becomes a list of records, each value with its column's name.
export {};

/** @param {HTMLTableElement} table */
function labelCells(table) {
  const heads = [...(table.tHead?.rows[0].cells ?? [])];
  const names = heads.flatMap((head) => [...Array(head.colSpan - 1).fill(""), head.textContent?.trim() ?? ""]);
  for (const row of table.querySelectorAll("tbody tr")) {
    for (const [i, cell] of [...row.children].entries()) {
      if (names[i]) cell.setAttribute("data-name", names[i]);
    }
  }
}

function fitTables() {
  for (const box of document.querySelectorAll(".fit")) {
    box.classList.remove("records");
    if (box.scrollWidth <= box.clientWidth) continue;

    box.querySelectorAll("table").forEach(labelCells);
    box.classList.add("records");
  }
}

fitTables();
addEventListener("load", fitTables);
addEventListener("resize", fitTables);
