// Shows what the address names: a log's overview, or one of its features.
const [main, menu, home, overview, detail] = ["main", "#log-menu", "#home", "#overview", "#feature"].map((selector) => document.querySelector(selector));
const frames = (within) => [...within.querySelectorAll("[data-table], [data-chart]")];
let shown = {};
// The overview stays in the page while a feature is shown.
let kept;
// Where the reader left each address.
const places = new Map();
const addressOf = ({ log, feature, state }) => address(log, feature == null ? state : { feature });

function readAddress() {
  const given = new URLSearchParams(location.hash.slice(1));
  const named = index.logs.find((log) => Object.entries(log.keys).every(([key, value]) => given.get(key) === value));
  return {
    log: named ?? index.logs[index.opening],
    isUnknown: !named && given.has("model"),
    feature: given.get("feature"),
    state: { search: given.get("search"), sort: given.get("sort") },
  };
}

// "table.column" is a value of the table's first row, and "table.column=text" whether it is that text.
function holds(path, tables) {
  const [name, column, text] = path.split(/[.=]/);
  const row = tables[name]?.[0];
  if (!column || !row) return Boolean(row);
  return text ? String(row[column]) === text : row[column] != null;
}

function fill(container, template, view) {
  for (const frame of frames(container)) frame.release?.();
  const content = document.getElementById(`${template}-${view.log.id}`).content.cloneNode(true);
  const each = (selector, act) => content.querySelectorAll(selector).forEach(act);
  each("[data-if]", (part) => holds(part.dataset.if, view.tables) || part.remove());
  each("[data-unless]", (part) => holds(part.dataset.unless, view.tables) && part.remove());
  each("[data-text]", (part) => {
    const [name, column] = part.dataset.text.split(".");
    part.append(...(column ? cell(part.dataset.kind, view.tables[name][0], column, view) : breakable(view[name])));
  });
  each("[data-chart]", (frame) => fillChart(frame, view));
  each("[data-table]", (frame) => {
    if (frame.dataset.table !== "features") return fillTable(frame, view);
    fillTable(frame, view, view.state, () => history.replaceState("seen", "", addressOf(view)));
  });
  container.replaceChildren(content);
}

function layOut(isPrint = false) {
  return Promise.all(frames(shown.feature == null ? overview : detail).map((frame) => frame.layOut(isPrint)));
}

async function draw(view) {
  const isHome = view.feature == null;
  view.tables = await (isHome ? logTables(view.log) : featureTables(view.log, view.feature));
  // A page that shrinks while its charts are drawn would lose its place.
  main.style.minHeight = `${main.offsetHeight}px`;
  menu.selectedIndex = index.logs.indexOf(view.log);
  document.title = [view.feature, view.log.name, "Feature audit"].filter(Boolean).join(" · ");
  document.getElementById("unknown-log").hidden = !view.isUnknown;
  [home.hidden, detail.hidden] = [!isHome, isHome];
  if (!isHome) {
    fill(detail, "feature", view);
    if (kept?.log === view.log) detail.querySelector(".back a").href = addressOf(kept);
  } else if (!kept || addressOf(kept) !== addressOf(view)) {
    fill(overview, "overview", (kept = view));
  }
  shown = isHome ? kept : view;
  await layOut();
  main.style.minHeight = "";
}

async function show() {
  const [before, view] = [shown, readAddress()];
  const [wasHome, isHome] = [before.feature == null, view.feature == null];
  const isReturn = history.state === "seen" || (isHome && !wasHome);
  const staysPut = !before.log || (document.activeElement === menu && isHome === wasHome);
  if (before.log) places.set(addressOf(before), { scroll: scrollY, focus: document.activeElement });
  // The address always names its log, so that a copied link keeps its view.
  history.replaceState("seen", "", view.isUnknown ? location.hash : addressOf(view));
  await draw(view);
  if (staysPut) return;

  const place = isReturn && places.get(addressOf(view));
  const heading = (isHome ? overview : detail).querySelector("h2");
  (place?.focus?.isConnected ? place.focus : heading).focus({ preventScroll: true });
  if (place) scrollTo(0, place.scroll);
  else if (isHome && wasHome) heading.scrollIntoView();
  else scrollTo(0, 0);
}

// One thing at a time, so that a slow drawing cannot land on a later view.
let work = Promise.resolve();
function enqueue(task) {
  main.ariaBusy = "true";
  const mine = (work = work.then(task).catch(reportError).then(() => work === mine && (main.ariaBusy = "false")));
}

// Paper has no scroll bars and nothing to click, so it gets every row and every folded table.
let folded = [];
addEventListener("beforeprint", () => {
  folded = [...document.querySelectorAll("details:not([open])")];
  for (const details of folded) details.open = true;
  layOut(true);
});
addEventListener("afterprint", () => {
  for (const details of folded) details.open = false;
  enqueue(() => layOut());
});

if (index.logs.length) {
  history.scrollRestoration = "manual";
  menu.parentElement.hidden = index.logs.length === 1;
  menu.onchange = () => (location.hash = addressOf({ ...shown, log: index.logs[menu.selectedIndex] }));
  addEventListener("hashchange", () => enqueue(show));
  addEventListener("resize", lodashDebounce(() => enqueue(() => layOut()), 100));
  enqueue(show);
}
