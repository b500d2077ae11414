// Turns what core/figures describes into Plotly's arguments, for one position of the sliders and one theme.

let loading;

export function loadPlotly(address) {
  loading ??= (async () => {
    const url = new URL(address, document.baseURI);
    // Streamlit sends no cache validators, so a returning student would otherwise download it again.
    const cache = await globalThis.caches?.open("shrinkage-lab").catch(() => null);
    let response = await cache?.match(url);
    if (!response) {
      response = await fetch(url);
      if (!response.ok) throw new Error(`Plotly could not be loaded (${response.status})`);
      cache?.put(url, response.clone()).catch(() => {});
    }
    const source = await new Response(response.body.pipeThrough(new DecompressionStream("gzip"))).blob();
    const src = URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
    await new Promise((onload, onerror) =>
      document.head.append(Object.assign(document.createElement("script"), { src, onload, onerror })),
    );
    return window.Plotly;
  })().catch((error) => {
    loading = undefined;
    throw error;
  });
  return loading;
}

function unpack({ float32, shape }) {
  const numbers = new Float32Array(Uint8Array.from(atob(float32), (c) => c.charCodeAt(0)).buffer);
  const split = (flat, [count, ...rest]) => {
    const size = flat.length / count;
    if (!rest.length) return flat;
    return Array.from({ length: count }, (_, i) => split(flat.subarray(i * size, (i + 1) * size), rest));
  };
  return split(numbers, shape);
}

// A fresh copy of `value` with each PerStop at its slider's stop, and colours swapped by `recolour`.
export function resolve(value, stops, recolour = (colour) => colour) {
  const walk = (item) => {
    if (typeof item === "string") return recolour(item);
    if (item === null || typeof item !== "object" || ArrayBuffer.isView(item)) return item;
    if (Array.isArray(item)) return item.map(walk);
    if (item.float32) return (item.unpacked ??= unpack(item));
    if (item.each) return walk((item.each.float32 ? walk(item.each) : item.each)[stops[item.slider]]);
    return Object.fromEntries(Object.entries(item).map(([key, inner]) => [key, walk(inner)]));
  };
  return walk(value);
}

export function follows(value, slider) {
  if (value === null || typeof value !== "object" || value.float32) return false;
  return value.each ? value.slider === slider : Object.values(value).some((inner) => follows(inner, slider));
}

const channels = (hex) => [1, 3, 5].map((i) => parseInt(hex.slice(i, i + 2), 16));

export function readTheme(element, onDark) {
  const style = getComputedStyle(element);
  const read = (name) => style.getPropertyValue(`--st-${name}`).trim();
  const dark = style.color.match(/[\d.]+/g)[1] > 128;
  const swaps = new Map(Object.entries(dark ? onDark : {}));
  for (const [from, to] of [...swaps]) swaps.set(`rgba(${channels(from)}`, `rgba(${channels(to)}`);
  const recolour = (text) => text.replace(/^#\w{6}$|^rgba\(\d+,\d+,\d+/, (colour) => swaps.get(colour) ?? colour);
  const grid = dark ? "#252c39" : "#eceef3";
  const axis = {
    gridcolor: grid,
    zerolinecolor: read("border-color"),
    linecolor: read("border-color"),
    title: { standoff: 8 },
    ticklabelstandoff: 4,
    automargin: true,
  };
  const wall = { gridcolor: read("border-color"), zerolinecolor: read("border-color"), showspikes: false };
  const layout = {
    font: { family: read("font"), color: read("text-color"), size: 13 },
    paper_bgcolor: "rgba(0,0,0,0)",
    plot_bgcolor: "rgba(0,0,0,0)",
    margin: { l: 52, r: 12, t: 10, b: 54 },
    legend: { orientation: "h", x: 0, y: 1.01, yanchor: "bottom", font: { size: 12 } },
    hoverlabel: { bgcolor: read("secondary-background-color"), font: { color: read("text-color") } },
    hovermode: "closest",
    // Dragging would zoom, and on a touch screen would stop the page from scrolling.
    dragmode: false,
    xaxis: axis,
    yaxis: axis,
    scene: { xaxis: wall, yaxis: wall, zaxis: wall, dragmode: "turntable" },
  };
  return { recolour, template: { layout } };
}
