// Tables. A column is {title, value, show, numeric, csv}: `value(row)` is exported, and `show(row)`, if any, is seen.
// `csv` gives further exported columns, as {title: value}; `hidden` columns are exported only.

function tableCell(column, row, first) {
  const shown = column.show ? column.show(row) : column.value(row);
  return h(first ? "th" : "td", { scope: first && "row", class: column.numeric && "numeric" }, shown ?? absent("missing"));
}

const tableRow = (columns, row) => h("tr", columns.map((column, place) => tableCell(column, row, !place)));

const scrolling = (label, ...children) => h("div.scrolling", { tabindex: 0, role: "region", "aria-label": label }, children);

function table(label, columns, rows, few = Infinity) {
  const shown = columns.filter((column) => !column.hidden);
  const head = shown.map((column) => h("th", { scope: "col", class: column.numeric && "numeric" }, column.title));
  const [body, more] = [firstFew(h("tbody"), rows, few, (row) => tableRow(shown, row), "rows")].flat();
  return [scrolling(label, h("table", h("thead", h("tr", head)), body)), more];
}

function csvRows(columns, rows) {
  const flat = columns.flatMap((column) => [
    ...(column.value ? [[column.title, column.value]] : []),
    ...Object.entries(column.csv ?? {}).map(([title, value]) => [`${column.title}: ${title}`, value]),
  ]);
  return [flat.map(([title]) => title), ...rows.map((row) => flat.map(([, value]) => value(row)))];
}

const csvButton = (title, rows) =>
  button("CSV", () => downloadCsv(title, rows()), { class: "quiet", "aria-label": `Save “${title}” as CSV` });

const cardHead = (title, ...tools) => h("div.card-head", h("h3", title), h("div.tools", tools));

function tableCard(title, columns, rows, caption = null, few = 15) {
  const head = cardHead(title, csvButton(title, () => csvRows(columns, rows)));
  return h("div.card", head, table(title, columns, rows, few), caption && note(caption));
}

const numberColumn = (title, value, write = fixed) => ({
  title,
  value,
  numeric: true,
  show: (row) => (value(row) == null ? null : write(value(row))),
});
