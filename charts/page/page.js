// Hands each figure's rows to Vega-Lite. A log's charts are drawn when it is first shown.
const specs = JSON.parse(document.getElementById("specs").textContent);
const menu = document.getElementById("log-menu");
const drawings = new Map();

async function draw(figure) {
  const { rows, measure } = JSON.parse(figure.querySelector("script").textContent);
  const distinct = (column) => [...new Set(rows.map((row) => row[column] ?? null))];
  const params = {
    measure,
    features: distinct("feature"),
    periods: distinct("period"),
    chosen: rows[0].feature ?? null,
    // Both ends of a colour scale are this far from 0.
    reach: Math.max(...rows.map((row) => Math.abs(row.effect ?? 0))) || 1,
  };
  const spec = {
    ...specs[figure.dataset.chart],
    config: specs.theme,
    data: { values: rows },
    params: Object.entries(params).map(([name, value]) => ({ name, value })),
  };
  // `ast` interprets Vega's expressions, since the page's security policy forbids eval.
  const { view } = await vegaEmbed(figure.querySelector("div"), spec, { renderer: "svg", actions: false, ast: true });
  return [figure.dataset.chart, view];
}

async function drawLog(article) {
  const views = Object.fromEntries(await Promise.all([...article.querySelectorAll("figure")].map(draw)));
  const picker = article.querySelector(".picker select");
  if (!picker) return;
  const features = views.history.signal("features");
  const pick = () => views.trend.signal("chosen", features[picker.selectedIndex]).runAsync();
  picker.addEventListener("change", pick);
  views.history.addEventListener("click", (_, item) => {
    const index = features.indexOf(item?.datum?.feature);
    if (index < 0) return;
    picker.selectedIndex = index;
    pick();
  });
}

async function show() {
  const articles = [...document.querySelectorAll("article")];
  const shown = articles.find((article) => `#${article.id}` === location.hash) ?? articles.find((article) => !article.hidden);
  if (!shown) return;
  for (const article of articles) article.hidden = article !== shown;
  if (menu) menu.value = shown.id;
  if (!drawings.has(shown)) drawings.set(shown, drawLog(shown));
  await drawings.get(shown);
  shown.setAttribute("aria-busy", "false");
}

menu?.addEventListener("change", () => {
  location.hash = menu.value;
});
addEventListener("hashchange", async () => {
  await show();
  document.querySelector("article:not([hidden])")?.scrollIntoView();
});
show();
