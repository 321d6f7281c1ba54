// Draws the timeline from the data of timeline.py. Times are in microseconds.

const GUTTER = 150; // pixels for the names of the tracks
const MARGIN = 12;
const AXIS_HEIGHT = 44; // for the ticks and the launches
const MOST_HEIGHT = 12000; // A browser refuses a much taller canvas.
const LEAST_DRAG = 4;
const FAINTEST = 0.15;
const PALE_PIPES = ["vector", "mte1", "fixpipe"]; // on whose colours white text is hard to read

const control = (name) => document.getElementById(`timeline-${name}`);

function unpack(text, ArrayType) {
  return new ArrayType(Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0)).buffer);
}

// `unit` is the least difference that matters.
function timeText(us, unit) {
  const digits = Math.min(Math.max(0, -Math.floor(Math.log10(unit))), 4);
  return us.toLocaleString("en", { minimumFractionDigits: digits, maximumFractionDigits: digits });
}

function* spansOf(track, from, to) {
  for (let at = 0; 3 * at < track.spans.length; ++at) {
    const [start, length, busy] = track.spans.subarray(3 * at, 3 * at + 3);
    if (start > to) return;
    if (start + length < from) continue;
    yield { start, length, busy, line: track.lines[at] };
  }
}

class Timeline {
  constructor(canvas) {
    this.canvas = canvas;
    this.pen = canvas.getContext("2d");
    this.data = JSON.parse(canvas.dataset.timeline);
    for (const track of this.data.cores.flatMap((core) => core.tracks)) {
      track.spans = unpack(track.spans, Float32Array);
      track.lines = unpack(track.lines, Int32Array);
    }
    this.drag = null; // its first and its latest x
    this.from = 0;
    this.to = this.data.taskUs;
  }

  get plotWidth() {
    return Math.max(this.canvas.clientWidth - GUTTER - MARGIN, 1);
  }
  xOf(us) {
    return GUTTER + ((us - this.from) / (this.to - this.from)) * this.plotWidth;
  }
  timeAt(x) {
    return this.from + ((x - GUTTER) / this.plotWidth) * (this.to - this.from);
  }

  // `choice` is "some", "all" or a core's place in the data.
  chooseCores(choice) {
    const cores = this.data.cores.filter(
      (core, at) => choice === "all" || (choice === "some" ? core.sampled : choice === `${at}`),
    );
    const count = cores.reduce((sum, core) => sum + core.tracks.length + 1, 0);
    const height = cores.length <= 8 ? 20 : Math.min(5, MOST_HEIGHT / count);
    this.rows = [];
    let top = AXIS_HEIGHT;
    for (const core of cores) {
      for (const track of core.tracks) {
        this.rows.push({ core, track, top, height });
        top += height;
      }
      top += Math.min(height, 10);
    }
    this.canvas.style.height = `${top}px`;
    const coarsest = Math.max(...this.rows.map((row) => row.track.resolutionUs));
    control("resolution").textContent = coarsest
      ? "This run is too long to keep exactly. A pale bar is a stretch of up to " +
        `${timeText(coarsest, coarsest / 10)} µs that was partly busy. ` +
        "A trace has every instruction."
      : "";
    this.draw();
  }

  show(from, to) {
    const whole = this.data.taskUs;
    const length = Math.min(Math.max(to - from, whole * 1e-6, 0.005), whole);
    this.from = Math.min(Math.max((from + to - length) / 2, 0), whole - length);
    this.to = this.from + length;
    this.draw();
  }
  zoom(factor, centre = (this.from + this.to) / 2) {
    this.show(centre + (this.from - centre) / factor, centre + (this.to - centre) / factor);
  }
  pan(screens) {
    const step = screens * (this.to - this.from);
    this.show(this.from + step, this.to + step);
  }

  draw() {
    const { canvas, pen } = this;
    const height = canvas.clientHeight;
    canvas.width = canvas.clientWidth * devicePixelRatio;
    canvas.height = height * devicePixelRatio;
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.font = "12px system-ui, sans-serif";
    pen.textBaseline = "middle";
    this.drawAxis(height);
    this.rows.forEach((row) => this.drawName(row));
    pen.beginPath();
    pen.rect(GUTTER, 0, this.plotWidth, height);
    pen.clip();
    pen.textAlign = "left";
    this.rows.forEach((row) => this.drawTrack(row));
    this.drawLaunches(height);
    if (this.drag) {
      pen.fillStyle = "#2563eb33";
      pen.fillRect(this.drag.first, 0, this.drag.latest - this.drag.first, height);
    }
    const unit = (this.to - this.from) / 100;
    control("range").textContent = `${timeText(this.from, unit)} to ${timeText(this.to, unit)} µs`;
  }

  drawAxis(height) {
    const { pen } = this;
    const rough = ((this.to - this.from) * 90) / this.plotWidth;
    const power = 10 ** Math.floor(Math.log10(rough));
    const step = power * [1, 2, 5, 10].find((factor) => factor * power >= rough);
    pen.textAlign = "center";
    for (let tick = Math.ceil(this.from / step); tick * step <= this.to; ++tick) {
      const x = Math.round(this.xOf(tick * step));
      pen.fillStyle = "#e5e7eb";
      pen.fillRect(x, 18, 1, height);
      pen.fillStyle = "#57606a";
      pen.fillText(timeText(Math.abs(tick * step), step), x, 10);
    }
    pen.textAlign = "left";
    pen.fillText("µs", 8, 10);
  }

  drawName({ core, track, top, height }) {
    const { pen } = this;
    pen.fillStyle = "#1f2328";
    pen.textAlign = "left";
    if (track === core.tracks[0] && height >= 3) pen.fillText(core.name, 8, top + 10);
    pen.fillStyle = "#57606a";
    pen.textAlign = "right";
    if (height >= 12) pen.fillText(track.pipe, GUTTER - 8, top + height / 2);
  }

  // Spans that share a column of pixels shade it by their busy time, so that none looks longer
  // than it is.
  drawTrack({ track, top, height }) {
    const { pen } = this;
    const columns = new Float32Array(Math.ceil(this.plotWidth));
    const labelled = [];
    for (const span of spansOf(track, this.from, this.to)) {
      const left = Math.max(this.xOf(span.start) - GUTTER, 0);
      const right = Math.min(this.xOf(span.start + span.length) - GUTTER, columns.length);
      const share = span.length > 0 ? span.busy / span.length : 0;
      for (let x = Math.floor(left); x < right; ++x) {
        columns[x] += share * (Math.min(right, x + 1) - Math.max(left, x));
      }
      if (span.line >= 0 && right - left > 6) labelled.push([span, GUTTER + left, right - left]);
    }
    const thickness = height >= 12 ? height - 3 : height;
    pen.fillStyle = track.colour;
    for (let x = 0, end = 0; x < columns.length; x = end) {
      while (end < columns.length && columns[end] === columns[x]) ++end;
      pen.globalAlpha = columns[x] > 0 ? Math.min(Math.max(columns[x], FAINTEST), 1) : 0;
      pen.fillRect(GUTTER + x, top, end - x, thickness);
    }
    pen.globalAlpha = 1;
    if (height < 12) return;
    for (const [span, left, width] of labelled) {
      const { calls, place } = this.data.lines[span.line];
      const text = [`${calls}  ${place}`, calls].find((one) => pen.measureText(one).width < width - 8);
      pen.fillStyle = "white";
      pen.fillRect(Math.round(left), top, 0.5, thickness);
      if (PALE_PIPES.includes(track.pipe)) pen.fillStyle = "black";
      if (text) pen.fillText(text, left + 4, top + thickness / 2 + 1);
    }
  }

  drawLaunches(height) {
    const { pen } = this;
    const { launchStarts, launchKernels, taskUs } = this.data;
    launchStarts.forEach((start, at) => {
      const left = Math.max(this.xOf(start), GUTTER);
      const room = Math.min(this.xOf(launchStarts[at + 1] ?? taskUs), GUTTER + this.plotWidth) - left;
      if (room <= 0) return;
      pen.fillStyle = at % 2 ? "#d0d7de" : "#e6eaef";
      pen.fillRect(left, 20, room, 18);
      pen.fillStyle = "#1f2328";
      const name = launchKernels[at] ?? "";
      if (room > 20 && pen.measureText(name).width < room - 8) pen.fillText(name, left + 4, 30);
      if (at > 0 && room > 20 && start >= this.from) pen.fillRect(Math.round(left), 20, 0.5, height);
    });
  }

  // The row under the pointer, and its nearest span within two pixels.
  pointedAt({ offsetX: x, offsetY: y }) {
    const row = this.rows.find(({ top, height }) => y >= top && y < top + height);
    if (!row || x < GUTTER) return {};
    const within = (pixels) => [...spansOf(row.track, this.timeAt(x - pixels), this.timeAt(x + pixels))];
    const span = within(0)[0] ?? within(2)[0];
    return { row, span, line: this.data.lines[span?.line] };
  }

  describe(event) {
    const { row, span, line } = this.pointedAt(event);
    const tip = control("tip");
    tip.hidden = !span;
    this.canvas.style.cursor = line ? "pointer" : "crosshair";
    if (!span) return;
    const text = (us) => timeText(us, Math.max(span.length / 100, 0.001));
    const partly = span.busy < 0.995 * span.length;
    tip.textContent = [
      line && `${line.calls} at ${line.place}`,
      `${row.core.name}, ${row.track.pipe}`,
      `${text(span.length)} µs from ${text(span.start)} µs`,
      partly && `${Math.round((100 * span.busy) / span.length)}% busy`,
    ]
      .filter(Boolean)
      .join("\n");
    const room = this.canvas.clientWidth - tip.offsetWidth;
    tip.style.left = `${Math.max(Math.min(event.offsetX + 12, room), 0)}px`;
    tip.style.top = `${event.offsetY + 16}px`;
  }
}
