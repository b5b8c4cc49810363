// A table that sorts, searches and grows. `state` is its search and order, and `onChange` hears of each new one.
const PRINT_WIDTH = 700;
const FIRST_ROWS = 15;
const MORE_ROWS = 200;
const naturally = new Intl.Collator("en", { numeric: true }).compare;

function sorted(rows, sort) {
  if (!sort) return rows;
  const [column, sign] = sort.startsWith("-") ? [sort.slice(1), -1] : [sort, 1];
  return rows.toSorted(({ [column]: a }, { [column]: b }) => {
    if (a == null || b == null) return (a == null) - (b == null);
    return sign * (typeof a === "number" ? a - b : naturally(a, b));
  });
}

function matching(rows, search) {
  const words = search?.toLowerCase().match(/\S+/g) ?? [];
  return rows.filter((row) => words.every((word) => row.feature.toLowerCase().includes(word)));
}

// The size of type at which no column is cut off, for page.css.
function fitToPaper(table) {
  table.style.width = "min-content";
  const size = (parseFloat(getComputedStyle(table).fontSize) * 0.97 * PRINT_WIDTH) / table.offsetWidth;
  table.style.setProperty("--fitting-size", `${size}px`);
  table.style.width = "";
}

function fillTable(frame, view, state = {}, onChange = () => {}) {
  const name = frame.dataset.table;
  const all = view.tables[name];
  if (!all.length) return frame.remove();
  for (const term of frame.querySelectorAll("[data-term]")) {
    if (all.every((row) => row[term.dataset.term] == null)) term.remove();
  }
  const columns = [...frame.querySelectorAll("th")].map((heading) => {
    const column = heading.dataset.term;
    return { heading, column, kind: heading.className, log: view.log, decimals: decimalsOf(all.map((row) => row[column])) };
  });
  const [search, more, copy] = ["input", ".show-more", "[data-copy]"].map((selector) => frame.querySelector(selector));
  const body = frame.querySelector("tbody");
  let rows;
  let limit = FIRST_ROWS;

  function showRows(count = limit) {
    while (body.rows.length > count) body.lastChild.remove();
    for (const row of rows.slice(body.rows.length, count)) {
      body.append(element("tr", {}, ...columns.map((how) => element("td", { className: how.kind }, ...cell(how.kind, row, how.column, how)))));
    }
    const shown = body.rows.length;
    more.hidden = shown === rows.length;
    frame.querySelector("[role=status]").textContent =
      !rows.length ? "No feature matches." : shown < all.length ? `${fixed(shown, 0)} of ${fixed(rows.length, 0)}` : "";
  }

  function update(change) {
    Object.assign(state, change);
    rows = sorted(matching(all, state.search), state.sort);
    for (const { heading, column } of columns) {
      heading.ariaSort = state.sort === column ? "ascending" : state.sort === `-${column}` ? "descending" : null;
    }
    if (copy) copy.dataset.copy = rows.map((row) => row.prediction_id).join("\n");
    body.replaceChildren();
    showRows();
    if (change) onChange();
  }

  // A third click restores the table's own order.
  for (const { heading, column } of columns) {
    heading.onclick = () => update({ sort: state.sort === column ? `-${column}` : state.sort === `-${column}` ? null : column });
  }
  if (search) Object.assign(search, { value: state.search ?? "", oninput: () => update({ search: search.value }) });
  more.onclick = () => {
    const firstNew = body.rows.length;
    showRows((limit += MORE_ROWS));
    (body.rows[firstNew].querySelector("a") ?? frame.querySelector(".scroll")).focus({ preventScroll: true });
  };
  frame.querySelector("[data-save]").onclick = () => saveCsv(rows, view, name);
  frame.layOut = (isPrint) => {
    showRows(isPrint ? Infinity : limit);
    if (isPrint) fitToPaper(frame.querySelector("table"));
  };
  update();
}
