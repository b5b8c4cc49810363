// The tables come as gzipped columns: one block for each log, and one for each few of its features.
const index = JSON.parse(document.getElementById("index").textContent);
const blocks = new Map();

function block(id) {
  if (!blocks.has(id)) {
    const text = atob(document.getElementById(id).textContent);
    const bytes = new Uint8Array(text.length).map((_, place) => text.charCodeAt(place));
    blocks.set(id, new Response(new Response(bytes).body.pipeThrough(new DecompressionStream("gzip"))).json());
  }
  return blocks.get(id);
}

function toRows(columns) {
  const entries = Object.entries(columns);
  return (entries[0]?.[1] ?? []).map((_, place) => Object.fromEntries(entries.map(([name, values]) => [name, values[place]])));
}

const mapValues = (object, change) => Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value)]));

async function logTables(log) {
  return (log.tables ??= mapValues(await block(`log-${log.id}`), toRows));
}

// The log's tables, narrowed to one feature, and the feature's own.
async function featureTables(log, feature) {
  const all = await logTables(log);
  const tables = mapValues(all, (rows) => rows.filter((row) => row.feature === feature));
  const place = all.features.indexOf(tables.features[0]);
  if (place < 0) return tables;
  const own = (await block(`log-${log.id}-${Math.floor(place / index.blockSize)}`))[place % index.blockSize];
  return {
    ...tables,
    ...mapValues(own, (columns) => toRows(columns).map((row) => ({ feature, ...row }))),
    open_incident: tables.incidents.filter((row) => row.status !== "closed"),
  };
}

// An address names its log and feature, so it outlives a rebuild that adds others.
function address(log, rest = {}) {
  const given = Object.entries(rest).filter(([, value]) => value);
  return `#${new URLSearchParams([...Object.entries(log.keys), ...given])}`;
}
