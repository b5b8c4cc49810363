// Taking things away: files and the clipboard.
function save(blob, { log, feature }, name, extension) {
  const stem = [log.name, feature, name].filter(Boolean).join(" ").match(/[\p{L}\p{N}_]+/gu).join("-").slice(-150);
  const link = element("a", { href: URL.createObjectURL(blob), download: `${stem}.${extension}` });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

// Numbers stay bare. A spreadsheet runs text that starts like a formula, unless an apostrophe comes first.
function csvField(value) {
  if (value == null) return "";
  if (typeof value === "number" || typeof value === "boolean") return String(value);
  return `"${String(value).replace(/^(\s*[=+\-@]|[\t\r\n])/, "'$1").replaceAll('"', '""')}"`;
}

function saveCsv(rows, view, name) {
  const columns = Object.keys(view.tables[name][0]);
  const lines = [columns, ...rows.map((row) => columns.map((column) => row[column]))];
  // Without the byte order mark, Excel does not read UTF-8.
  const text = `\ufeff${lines.map((line) => line.map(csvField).join(",")).join("\r\n")}\r\n`;
  save(new Blob([text], { type: "text/csv" }), view, name, "csv");
}

// A page served over plain HTTP, as CI artefacts often are, has no navigator.clipboard.
document.addEventListener("click", ({ target }) => {
  if (!target.matches("button[data-copy]")) return;
  const fill = (event) => {
    event.clipboardData.setData("text/plain", target.dataset.copy);
    event.preventDefault();
  };
  document.addEventListener("copy", fill);
  target.textContent = document.execCommand("copy") ? "Copied" : "Could not copy";
  document.removeEventListener("copy", fill);
  setTimeout(() => (target.textContent = target.dataset.label), 2000);
});
