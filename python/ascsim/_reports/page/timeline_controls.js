// Connects the timeline to its buttons, the pointer and the wheel.

function listenToPointer(timeline) {
  const { canvas } = timeline;
  canvas.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    canvas.setPointerCapture(event.pointerId);
    timeline.drag = { first: event.offsetX, latest: event.offsetX };
  });
  canvas.addEventListener("pointermove", (event) => {
    if (!timeline.drag) return timeline.describe(event);
    control("tip").hidden = true;
    timeline.drag.latest = event.offsetX;
    timeline.draw();
  });
  canvas.addEventListener("pointerup", (event) => {
    if (!timeline.drag) return;
    const ends = [timeline.drag.first, event.offsetX].sort((a, b) => a - b);
    timeline.drag = null;
    if (ends[1] - ends[0] >= LEAST_DRAG) return timeline.show(...ends.map((x) => timeline.timeAt(x)));
    timeline.draw();
    const { line } = timeline.pointedAt(event);
    if (line) goToLine(line.anchor);
  });
  canvas.addEventListener("pointercancel", () => {
    timeline.drag = null;
    timeline.draw();
  });
  canvas.addEventListener("pointerleave", () => (control("tip").hidden = true));

  // A plain turn of the wheel still scrolls the page.
  const onWheel = (event) => {
    if (event.ctrlKey || event.metaKey) {
      timeline.zoom(Math.exp(-event.deltaY / 300), timeline.timeAt(event.offsetX));
    } else if (Math.abs(event.deltaX) > Math.abs(event.deltaY)) {
      timeline.pan(event.deltaX / timeline.plotWidth);
    } else {
      return;
    }
    event.preventDefault();
  };
  canvas.addEventListener("wheel", onWheel, { passive: false });
}

function listenToControls(timeline) {
  const { cores, taskUs } = timeline.data;
  const choice = control("cores");
  if (cores.some((core) => !core.sampled)) choice.add(new Option("Some cores", "some"));
  choice.add(new Option("All cores", "all"));
  cores.forEach((core, at) => choice.add(new Option(core.name, at)));
  choice.addEventListener("change", () => timeline.chooseCores(choice.value));
  const actions = {
    "zoom-in": () => timeline.zoom(2),
    "zoom-out": () => timeline.zoom(0.5),
    left: () => timeline.pan(-0.5),
    right: () => timeline.pan(0.5),
    reset: () => timeline.show(0, taskUs),
  };
  for (const [name, act] of Object.entries(actions)) control(name).addEventListener("click", act);
  addEventListener("resize", () => timeline.draw());
  timeline.chooseCores(choice.value);
}

if (control("canvas")) {
  const timeline = new Timeline(control("canvas"));
  listenToPointer(timeline);
  listenToControls(timeline);
}
