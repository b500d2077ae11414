// One figure: its sliders, readouts, plots, caption and tables. A slider redraws here, with no server,
// and tells the server where it came to rest only so that the link and the prose can follow.

import { make } from "./dom.js";
import { follows, loadPlotly, readTheme, resolve } from "./plot.js";
import { drawTable, tabulate } from "./table.js";

const REST_MS = 300;
const CONFIG = { displayModeBar: false, scrollZoom: false, doubleClick: false, showTips: false };
const charts = new WeakMap();

export function update(component, data) {
  const parent = component.parentElement;
  if (!charts.has(parent)) charts.set(parent, new Chart(parent));
  charts.get(parent).update(data, (message) => data.reports && component.setTriggerValue("message", message));
}

export function unmount({ parentElement }) {
  charts.get(parentElement)?.remove();
  charts.delete(parentElement);
}

class Chart {
  plots = [];
  sliders = [];
  stops = [];
  unreported = {};

  constructor(parent) {
    const part = (tag, name) => (this[name] = make(tag, { className: `lab-${name}` }));
    this.back = make("button", { className: "lab-button", hidden: true }, "Back to the question");
    this.numbers = make("details", { ontoggle: () => this.drawText() }, make("summary", {}, "Description and numbers"));
    this.numbers.append(part("p", "description"), part("div", "tables"));
    const header = make("div", { className: "lab-header" }, part("div", "heading"), this.back);
    const body = ["tracks", "readouts", "grid"].map((name) => part("div", name));
    this.root = make("figure", { className: "lab-figure", tabIndex: -1 }, header, ...body);
    this.root.append(part("p", "caption"), this.numbers);
    parent.append(this.root);
    this.resizing = new ResizeObserver(() => this.redraw(this.plots.filter((plot) => plot.resized)));
  }

  update(data, send) {
    const { figure } = data;
    const previous = this.data;
    Object.assign(this, { data, send, theme: readTheme(this.root, figure.onDark) });
    this.root.id = `figure-${data.name}`;
    this.root.ariaLabel = this.heading.textContent = figure.title;
    this.description.textContent = figure.description;
    this.setSliders(figure.sliders, data.stops, previous?.stops ?? []);
    this.setPlots(figure.plots);
    this.drawText();
    // Most updates come from a control that this figure does not depend on.
    const stale = this.plots.filter((plot, i) => plot.assign(figure.plots[i], this.theme, this.stops));
    loadPlotly(data.plotly).then(
      (Plotly) => {
        this.Plotly = Plotly;
        this.redraw(stale);
      },
      () => (this.caption.textContent = "This figure could not be loaded. Reload the page to try again."),
    );
    if (data.askedBy) this.comeIntoView(data.askedBy);
  }

  setSliders(sliders, stops, previousStops) {
    if (sliders.length !== this.sliders.length) {
      this.sliders = sliders.map((_, i) => ({
        label: make("span"),
        value: make("strong"),
        input: make("input", { type: "range", oninput: () => this.drag(i), onchange: () => this.rest() }),
      }));
      const tracks = this.sliders.map(({ label, value, input }) => make("label", {}, label, value, input));
      this.tracks.replaceChildren(...tracks);
    }
    this.sliders.forEach(({ label, input }, i) => {
      input.ariaLabel = label.textContent = sliders[i].label;
      input.max = sliders[i].values.length - 1;
      // The server's word is older than the student's hand.
      const moving = sliders[i].name in this.unreported;
      if (!moving && (stops[i] !== previousStops[i] || this.data.askedBy)) input.value = stops[i];
      this.stops[i] = input.valueAsNumber;
    });
  }

  drag(i) {
    const { name, values } = this.data.figure.sliders[i];
    clearTimeout(this.resting);
    this.stops[i] = this.sliders[i].input.valueAsNumber;
    this.unreported[name] = values[this.stops[i]];
    this.drawText();
    this.redraw(this.plots.filter((plot) => follows(plot.spec, i)));
  }

  rest() {
    clearTimeout(this.resting);
    this.resting = setTimeout(() => {
      this.send({ set: this.unreported });
      this.unreported = {};
    }, REST_MS);
  }

  setPlots(specs) {
    while (this.plots.length > specs.length) this.plots.pop().remove(this.Plotly);
    while (this.plots.length < specs.length) {
      const plot = new Plot((set) => this.send({ set }));
      this.plots.push(plot);
      this.grid.append(plot.root);
      this.resizing.observe(plot.canvas);
    }
    this.grid.dataset.narrow = specs.filter((spec) => !spec.wide).length;
  }

  // At most one redraw a frame, however fast the slider moves.
  redraw(plots) {
    for (const plot of plots) plot.stale = true;
    this.frame ??= requestAnimationFrame(() => {
      this.frame = undefined;
      if (!this.Plotly) return;
      for (const plot of this.plots) if (plot.stale) plot.draw(this.Plotly, this.stops, this.theme);
    });
  }

  drawText() {
    const { figure, readouts } = this.data;
    const now = (value) => resolve(value, this.stops, this.theme.recolour);
    this.sliders.forEach(({ value, input }, i) => {
      input.ariaValueText = value.textContent = figure.sliders[i].labels[this.stops[i]];
    });
    this.readouts.replaceChildren(...now(readouts).map((readout) => this.drawReadout(readout)));
    this.caption.textContent = now(figure.caption);
    if (!this.numbers.open) return;
    const tables = figure.tables.length ? now(figure.tables) : now(figure.plots).flatMap(tabulate);
    this.tables.replaceChildren(...tables.map(drawTable));
  }

  drawReadout({ label, value, colour, hidden }) {
    const reveal = () => {
      this.root.focus({ preventScroll: true });
      this.send({ reveal: hidden });
    };
    const shown = hidden
      ? make("button", { className: "lab-button", ariaLabel: `Reveal ${label}`, onclick: reveal }, "Reveal")
      : make("strong", {}, value);
    const tile = make("div", {}, make("span", {}, label), shown);
    tile.style.borderLeftColor = colour ?? "";
    return tile;
  }

  comeIntoView(exercise) {
    const visit = (element, target) => {
      element.scrollIntoView({ block: "start" });
      target.focus({ preventScroll: true });
    };
    this.back.hidden = false;
    this.back.onclick = () => {
      const card = document.querySelector(`.st-key-${CSS.escape(exercise)}`);
      this.back.hidden = true;
      visit(card, card.querySelector("input"));
    };
    visit(this.root, this.root);
  }

  remove() {
    this.resizing.disconnect();
    clearTimeout(this.resting);
    for (const plot of this.plots.splice(0)) plot.remove(this.Plotly);
    this.root.remove();
  }
}

class Plot {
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

  // Says whether the plot now needs drawing.
  assign(spec, theme, stops) {
    const state = JSON.stringify([spec, theme.template]);
    const changed = state !== this.state || String(stops) !== this.drawnStops;
    Object.assign(this, { spec, state });
    this.title.textContent = spec.title;
    this.canvas.ariaLabel = spec.title || "Plot";
    this.canvas.style.height = `${spec.height}px`;
    this.root.classList.toggle("lab-wide", spec.wide);
    this.root.classList.toggle("lab-3d", "scene" in spec.layout);
    this.root.classList.toggle("lab-square", Boolean(spec.layout.yaxis?.scaleanchor));
    this.root.classList.toggle("lab-pick", Boolean(spec.pick));
    return changed;
  }

  draw(Plotly, stops, { recolour, template }) {
    const { traces, layout } = resolve(this.spec, stops, recolour);
    Object.assign(this, { stale: false, width: this.canvas.clientWidth, drawnStops: String(stops) });
    if (!this.width) return;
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
