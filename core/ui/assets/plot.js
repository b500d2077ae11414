// One set of axes, drawn by Plotly.

import { make } from "./dom.js";
import { follows, resolve } from "./stops.js";

const CONFIG = { displayModeBar: false, scrollZoom: false, doubleClick: false, showTips: false };
const AT_ONCE = { mode: "immediate", transition: { duration: 0 }, frame: { duration: 0, redraw: false } };

// The positions of the traces that follow a slider, or null if anything that is not a plain trace does.
function movingTraces({ traces, layout }) {
  const moving = [...traces.keys()].filter((i) => follows(traces[i]));
  const plain = ({ type, name, visible, showlegend }) => type === "scatter" && !follows([name, visible, showlegend]);
  return !follows(layout) && moving.every((i) => plain(traces[i])) ? moving : null;
}

// A vertical line as a trace can move without a full redraw, and as a shape it cannot.
function withCursorsAsTraces({ traces, layout, ...rest }) {
  const { range, type } = layout.yaxis ?? {};
  const isCursor = (shape) => shape.type === "line" && shape.yref === "paper" && shape.x0.each && type !== "category";
  // Beside bars it would gain nothing, and a second trace makes Plotly show a legend for unnamed ones.
  const allScatter = traces.every((trace) => trace.type === "scatter");
  if (!allScatter || !Array.isArray(range) || !layout.shapes) return { traces, layout, ...rest };
  const y = range.map((end) => (type === "log" ? 10 ** end : end));
  const line = { type: "scatter", mode: "lines", y, hoverinfo: "skip", showlegend: false };
  const cursors = layout.shapes.filter(isCursor).map((shape) => ({ ...line, x: [shape.x0, shape.x1], line: shape.line }));
  const shapes = layout.shapes.filter((shape) => !isCursor(shape));
  return { traces: [...traces, ...cursors], layout: { ...layout, shapes }, ...rest };
}

export class Plot {
  constructor(onPick) {
    this.title = make("div", { className: "lab-plot-title" });
    this.canvas = make("div", { className: "lab-canvas", role: "img" });
    // On a touch screen a 3D view takes the finger only when asked to, so that the page still scrolls.
    const toggle = () => (this.turn.ariaPressed = this.canvas.classList.toggle("lab-turning"));
    this.turn = make("button", { className: "lab-button lab-turn", ariaPressed: false, onclick: toggle }, "Touch to rotate");
    this.root = make("div", { className: "lab-plot" }, this.title, this.canvas, this.turn);
    this.canvas.onclick = (event) => this.spec.pick && this.pick(event, onPick);
    this.canvas.addEventListener("wheel", (event) => event.stopPropagation(), { capture: true, passive: true });
  }

  get resized() {
    return this.width !== this.canvas.clientWidth;
  }

  get onScreen() {
    const { top, bottom } = this.canvas.getBoundingClientRect();
    return bottom > 0 && top < innerHeight;
  }

  // Says whether the plot now needs drawing.
  assign(spec, theme, stops) {
    const state = JSON.stringify([spec, theme.template]);
    if (state === this.state) return follows(this.spec) && String(stops) !== this.drawnStops;
    Object.assign(this, { spec: withCursorsAsTraces(spec), state, moving: null });
    this.title.textContent = spec.title;
    this.canvas.ariaLabel = spec.title || "Plot";
    this.canvas.style.height = `${spec.height}px`;
    this.root.classList.toggle("lab-wide", spec.wide);
    this.root.classList.toggle("lab-3d", "scene" in spec.layout);
    this.root.classList.toggle("lab-square", Boolean(spec.layout.yaxis?.scaleanchor));
    this.root.classList.toggle("lab-pick", Boolean(spec.pick));
    return true;
  }

  draw(Plotly, stops, { recolour, template }) {
    const { traces, layout } = resolve(this.spec, stops, recolour);
    const onlySlid = this.moving && !this.resized;
    Object.assign(this, { stale: false, width: this.canvas.clientWidth, drawnStops: String(stops) });
    if (!this.width) return;
    if (onlySlid) {
      // Moving the traces alone is much quicker than drawing the axes and legend too.
      const data = this.moving.map((i) => traces[i]);
      Plotly.animate(this.canvas, { data, traces: this.moving }, AT_ONCE).catch(() => {}); // rejects if overtaken
      return;
    }
    // A move that is still queued belongs to the old figure.
    if (this.canvas.data) Plotly.animate(this.canvas, [], AT_ONCE).catch(() => {});
    this.moving = movingTraces(this.spec);
    // Plotly records the camera only when a mouse is released over the plot, and never after a touch.
    const scene = this.canvas._fullLayout?.scene?._scene;
    if (scene && layout.scene) layout.scene.camera = scene.getCamera();
    // It keeps what else the student changed, such as hidden traces, while uirevision stays the same.
    const height = this.canvas.clientHeight;
    Plotly.react(this.canvas, traces, { ...layout, template, height, width: this.width, uirevision: 1 }, CONFIG);
  }

  pick(event, onPick) {
    const area = this.canvas.querySelector(".nsewdrag")?.getBoundingClientRect();
    if (!area) return;
    const shares = [(event.clientX - area.left) / area.width, (area.bottom - event.clientY) / area.height];
    if (shares.some((share) => share < 0 || share > 1)) return;
    const ranges = [this.canvas.layout.xaxis.range, this.canvas.layout.yaxis.range];
    const at = ranges.map(([low, high], i) => [this.spec.pick[i], low + shares[i] * (high - low)]);
    onPick(Object.fromEntries(at));
  }

  remove(Plotly) {
    Plotly?.purge(this.canvas);
    this.root.remove();
  }
}
