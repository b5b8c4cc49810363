// How each kind of value in terms.yml is written. Text only ever becomes a text node.
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const formats = new Map();
function fixed(value, decimals) {
  if (!formats.has(decimals)) {
    const digits = { minimumFractionDigits: decimals, maximumFractionDigits: decimals };
    formats.set(decimals, new Intl.NumberFormat("en", { ...digits, signDisplay: "negative" }));
  }
  return formats.get(decimals).format(value).replace("-", "−");
}

// The numbers of a column share their decimals: enough for three digits of a typical one.
function decimalsOf(values) {
  const sizes = values.filter((value) => typeof value === "number" && value).map(Math.abs).sort((a, b) => a - b);
  return Math.min(5, Math.max(0, 2 - Math.floor(Math.log10(sizes[Math.floor(sizes.length * 0.8)] ?? 1))));
}

// A number too small for its column gets an exponent, unless it is lost in its `error` anyway.
function figure(value, decimals, error = 0) {
  if (typeof value !== "number") return String(value);
  const fits = !value || (Math.max(Math.abs(value), error) >= 0.5 / 10 ** decimals && Math.abs(value) < 1e12);
  return fits ? fixed(value, decimals) : value.toExponential(1).replaceAll("-", "−");
}

// A long name breaks at its underscores before it breaks inside a word.
const breakable = (text) => text.split(/(?<=_)/).flatMap((part) => [part, element("wbr")]);

function cell(kind, row, column, { log, decimals = decimalsOf([row[column]]) }) {
  const value = row[column];
  if (value == null) return ["–"];
  switch (kind) {
    case "feature": {
      const link = element("a", { href: address(log, { feature: value }) }, ...breakable(value));
      return row.incident_status ? [link, " ", element("span", { className: "tag alarm" }, "incident")] : [link];
    }
    case "tone": {
      const badge = element("span", { className: "tone" }, value);
      badge.dataset.tone = value;
      return [badge];
    }
    case "estimate": {
      const stderr = row[`${column}_stderr`];
      if (stderr == null) return [figure(value, decimals)];
      return [figure(value, decimals, 1.96 * stderr), " ", element("small", {}, `± ${figure(1.96 * stderr, decimals)}`)];
    }
    case "figure":
      return [figure(value, decimals)];
    case "whole":
      return [fixed(value, 0)];
    case "percent":
      return [`${fixed(100 * value, 0)}%`];
    case "id":
      return [element("code", {}, value)];
    default:
      return breakable(String(value));
  }
}
