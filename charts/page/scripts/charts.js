// Hands a figure's rows to Vega, at the width that the figure has.
const PICTURE_WIDTH = 800;

function embed(target, spec, rows, width, extra) {
  const sized = {
    ...spec,
    ...extra,
    width,
    config: index.theme,
    // Vega writes into the rows that it is given.
    data: { values: rows.map((row) => ({ ...row })) },
    params: [{ name: "room", value: width }, ...spec.params],
  };
  // `ast` interprets Vega's expressions, since the page's security policy forbids eval.
  return vegaEmbed(target, sized, { renderer: "svg", actions: false, defaultStyle: false, ast: true });
}

async function savePicture(frame, spec, rows, view) {
  const [title, note] = ["h3", "p"].map((tag) => frame.querySelector(tag).innerText);
  const subject = [view.feature, view.log.name].filter((part) => part && part !== "default").join(" · ");
  const drawing = await embed(element("div"), spec, rows, PICTURE_WIDTH, {
    title: { text: title, subtitle: [subject, note].flatMap((text) => text.match(/.{1,120}(\s|$)|.{120}/g)) },
    background: "white",
    padding: 20,
  });
  (await drawing.view.toCanvas(2)).toBlob((blob) => save(blob, view, frame.dataset.chart, "png"));
  drawing.finalize();
}

// Removes a figure with nothing to draw. The others are drawn by layOut(), once their neighbours are known.
function fillChart(frame, view) {
  const { chart, rows: name } = frame.dataset;
  const rows = view.tables[name];
  const spec = index.specs[view.log.measure][chart];
  const { column, hidesProvisional, most } = spec.usermeta;
  const count = rows.filter((row) => row[column] != null && !(hidesProvisional && row.is_provisional)).length;
  if (!count) return frame.remove();
  if (most && count > most) frame.querySelector(".drawn").textContent = `${most} of ${fixed(count, 0)} are drawn.`;
  frame.querySelector("[data-save=csv]").onclick = () => saveCsv(rows, view, name);
  frame.querySelector("[data-save=png]").onclick = () => savePicture(frame, spec, rows, view);

  let drawing;
  let drawnWidth;
  frame.release = () => drawing?.finalize();
  frame.layOut = async (isPrint) => {
    const width = isPrint ? PRINT_WIDTH : frame.clientWidth;
    if (!width || width === drawnWidth) return;
    drawnWidth = width;
    frame.release();
    drawing = await embed(frame.querySelector(".plot"), spec, rows, width, { background: null });
    drawing.view.addEventListener("click", (_, item) => {
      const feature = item?.datum?.feature;
      if (feature != null && view.feature == null) location.hash = address(view.log, { feature });
    });
  };
}
