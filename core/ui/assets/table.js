// A figure's numbers as tables.

import { make } from "./dom.js";

const MAX_ROWS = 1500;
const plain = (text) => new DOMParser().parseFromString(text ?? "", "text/html").body.textContent;
const isList = (value) => Array.isArray(value) || ArrayBuffer.isView(value);

function write(value) {
  if (typeof value !== "number") return value ?? "";
  return Number.isNaN(value) ? "" : String(Number(value.toPrecision(6))).replace("-", "−");
}

export function drawTable({ title, columns }) {
  const lists = Object.values(columns);
  const length = Math.max(...lists.map((list) => list.length));
  const rows = Array.from({ length: Math.min(length, MAX_ROWS) }, (_, i) => lists.map((list) => write(list[i])));
  const row = (tag, cells) => make("tr", {}, ...cells.map((cell) => make(tag, {}, cell)));
  const table = make(
    "table",
    {},
    make("caption", {}, length > MAX_ROWS ? `${title} (first ${MAX_ROWS} of ${length} rows)` : title),
    make("thead", {}, row("th", Object.keys(columns))),
    make("tbody", {}, ...rows.filter((cells) => cells.some(Boolean)).map((cells) => row("td", cells))),
  );
  return make("div", { className: "lab-table", tabIndex: 0, role: "group", ariaLabel: title }, table);
}

// Traces that share their x values share a table. Unnamed traces are decoration, and are left out.
export function tabulate({ title, traces, layout }) {
  const label = (axis) => plain((layout.scene ?? layout)[`${axis}axis`]?.title?.text) || axis;
  const titled = (detail) => (title ? `${title}: ${detail}` : detail);
  const groups = new Map();
  for (const trace of traces.filter(({ name, x, y }) => name && isList(x) && isList(y))) {
    const key = trace.z ? Symbol() : Array.from(trace.x).join();
    groups.set(key, [...(groups.get(key) ?? []), trace]);
  }
  return [...groups.values()].map((group) => {
    const [{ name, x, y, z }] = group;
    const xs = { [label("x")]: Array.from(x, (value) => (typeof value === "string" ? plain(value) : value)) };
    if (group.length > 1) {
      const columns = Object.fromEntries(group.map((trace) => [`${plain(trace.name)} `, trace.y]));
      return { title: titled(label("y")), columns: { ...xs, ...columns } };
    }
    const heading = titled(plain(name));
    if (!z || !isList(z[0])) return { title: heading, columns: { ...xs, [label("y")]: y, ...(z && { [label("z")]: z }) } };
    // A surface or contour map, sampled on a coarser grid.
    const some = (list) => [...list.keys()].filter((i) => i % Math.ceil(list.length / 9) === 0);
    const at = (grid, i, j, own) => (isList(grid[0]) ? grid[i][j] : grid[own]);
    const cells = some(z).flatMap((i) => some(z[0]).map((j) => [at(x, i, j, j), at(y, i, j, i), z[i][j]]));
    const names = [label("x"), label("y"), plain(name)];
    return { title: heading, columns: Object.fromEntries(names.map((n, k) => [n, cells.map((cell) => cell[k])])) };
  });
}
