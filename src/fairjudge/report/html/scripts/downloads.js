// Files that the reader can save.

function download(name, type, text) {
  const href = URL.createObjectURL(new Blob([text], { type }));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

const fileName = (title, suffix) =>
  `${title.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "-").replace(/^-|-$/g, "").slice(0, 80) || "fairjudge"}.${suffix}`;

/** What is missing is an empty cell. Text that a spreadsheet would run as a formula gets a leading apostrophe. */
function csvCell(value) {
  if (value == null) return "";
  if (typeof value !== "string") return String(value);
  // Where the list separator is a semicolon or a tab, a spreadsheet starts a cell after one, whatever the quotes say.
  const text = value.replace(/(?<=^|[;\t\r\n])(?=[ "]*[=+\-@])|^(?=[\t\r])/g, "'");
  return /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** `rows` starts with the header. The byte-order mark tells Excel that the file is UTF-8. */
function downloadCsv(title, rows) {
  const text = rows.map((row) => row.map(csvCell).join(",") + "\r\n").join("");
  download(fileName(title, "csv"), "text/csv", (/[^\x00-\x7f]/.test(text) ? "\ufeff" : "") + text);
}

/** For a paper: the light theme's colours written out, and no links into this page. */
function downloadSvg(title, drawing) {
  const probe = document.body.appendChild(h("span.as-printed"));
  const colours = new Map();
  const printed = (variable) => {
    probe.style.color = variable;
    return colours.get(variable) ?? colours.set(variable, getComputedStyle(probe).color).get(variable);
  };
  drawing.prepend(s("title", {}, title), s("rect", { width: "100%", height: "100%", fill: "var(--card)" }));
  for (const anchor of drawing.querySelectorAll("a")) anchor.replaceWith(s("g", {}, [...anchor.childNodes]));
  for (const target of drawing.querySelectorAll(".target")) target.remove();
  for (const element of drawing.querySelectorAll("[fill], [stroke]")) {
    for (const name of ["fill", "stroke"]) {
      if (element.getAttribute(name)?.startsWith("var(")) element.setAttribute(name, printed(element.getAttribute(name)));
    }
  }
  probe.remove();
  download(fileName(title, "svg"), "image/svg+xml", new XMLSerializer().serializeToString(drawing));
}
