// One figure: its sliders, readouts, plots, caption and tables. A slider redraws here, with no server,
// and tells the server where it came to rest only so that the link and the prose can follow.

import { make } from "./dom.js";
import { Plot } from "./plot.js";
import { loadPlotly } from "./plotly.js";
import { follows, resolve } from "./stops.js";
import { drawTable, tabulate } from "./table.js";
import { readTheme } from "./theme.js";

const REST_MS = 300;
const OFF_SCREEN_MS = 120;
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

  // At most one redraw a frame, however fast the slider moves. Plots off the screen wait for a lull.
  redraw(plots) {
    for (const plot of plots) plot.stale = true;
    clearTimeout(this.lull);
    this.frame ??= requestAnimationFrame(() => {
      this.frame = undefined;
      if (this.Plotly) this.draw(this.plots.filter((plot) => plot.stale && plot.onScreen));
    });
  }

  draw(plots) {
    for (const plot of plots) plot.draw(this.Plotly, this.stops, this.theme);
    const next = () => this.plots.filter((plot) => plot.stale).slice(0, 1);
    if (next().length) this.lull = setTimeout(() => this.draw(next()), OFF_SCREEN_MS);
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
    clearTimeout(this.lull);
    for (const plot of this.plots.splice(0)) plot.remove(this.Plotly);
    this.root.remove();
  }
}
