// Sends a canvas's input and size as the messages that `mod.rs` and its callers read.

// Each button's bit in `PointerEvent.buttons`.
const BUTTONS = { left: 1, right: 2, middle: 4 };
// A notch of the wheel in each `WheelEvent.deltaMode`: pixels, lines and pages.
const NOTCH = [100, 3, 1];
// The browser keeps these keys, and its shortcuts with Control or Command.
const BROWSER_KEYS = ["F5", "F11", "F12"];

// Calls `report` with the size of `element` in device pixels, now and whenever that may have changed.
// Returns a function that reports it again, and one that stops watching.
export function watchPixels(element, report) {
  let exact = null;
  function measure() {
    // Unlike its bounding box, these have fractions but no CSS transform.
    const { width, height } = getComputedStyle(element);
    const estimate = [width, height].map((side) => (element.clientWidth && Math.round(parseFloat(side) * devicePixelRatio)) || 0);
    // The browser's own count is exact, but some give it unscaled when they emulate a screen.
    const size = exact?.every((side, axis) => Math.abs(side - estimate[axis]) <= 1) ? exact : estimate;
    report(...size.map((side) => Math.max(side, 1)));
  }
  const observer = new ResizeObserver(([{ devicePixelContentBoxSize: sizes }]) => {
    exact = sizes && [sizes[0].inlineSize, sizes[0].blockSize];
    measure();
  });
  observer.observe(element);
  // Moving to another monitor changes the ratio, and may leave the element as it is.
  (function watchPixelRatio() {
    const changed = () => element.isConnected && (measure(), watchPixelRatio());
    matchMedia(`(resolution: ${devicePixelRatio}dppx)`).addEventListener("change", changed, { once: true });
  })();
  return { measure, stop: () => observer.disconnect() };
}

// `logicalWidth` returns the width of the picture in the program's own pixels. A wheel or key event
// for which `isForPage` returns true is left to the page.
export function forwardInput(canvas, send, logicalWidth, isForPage = () => false) {
  function position({ clientX, clientY }) {
    const { left, top, width } = canvas.getBoundingClientRect();
    const scale = logicalWidth() / width || 1;
    return `${((clientX - left) * scale).toFixed(2)} ${((clientY - top) * scale).toFixed(2)}`;
  }

  forwardPointers(canvas, send, position, isForPage);
  forwardKeys(canvas, send, isForPage);
}

function keep(event) {
  event.preventDefault();
  event.stopPropagation();
}

function forwardPointers(canvas, send, position, isForPage) {
  // The pointer id of each finger, or null where one has lifted.
  const fingers = [];
  let held = 0;

  function touch(event) {
    if (event.type === "pointerdown") fingers[[...fingers, null].indexOf(null)] = event.pointerId;
    const finger = fingers.indexOf(event.pointerId);
    if (finger < 0) return;
    const phase = { pointerdown: "down", pointermove: "move" }[event.type] ?? "up";
    if (phase === "up") fingers[finger] = null;
    send(`touch${phase} ${finger} ${position(event)}`);
  }

  // A second button is reported as a move, so the buttons are compared in every event.
  function mouse(event) {
    if (event.type === "pointermove" && !held && event.buttons) return; // a drag that began elsewhere
    if (event.type !== "pointercancel") send(`move ${position(event)}`);
    for (const [name, bit] of Object.entries(BUTTONS)) {
      if ((held ^ event.buttons) & bit) send(`${event.buttons & bit ? "down" : "up"} ${name}`);
    }
    held = event.buttons;
  }

  for (const type of ["pointerdown", "pointermove", "pointerup", "pointercancel"]) {
    canvas.addEventListener(type, (event) => {
      if (type === "pointerdown") {
        keep(event);
        canvas.focus({ preventScroll: true });
        canvas.setPointerCapture(event.pointerId);
      }
      (event.pointerType === "touch" ? touch : mouse)(event);
    });
  }
  canvas.addEventListener("contextmenu", keep);

  const wheel = (event) => {
    if (isForPage(event)) return;
    keep(event);
    send(`move ${position(event)}`);
    const [x, y] = [event.deltaX, event.deltaY].map((delta) => -delta / NOTCH[event.deltaMode]);
    // A pinch on a trackpad comes as the wheel with Control.
    send(event.ctrlKey ? `zoom ${Math.exp(Math.max(-0.3, Math.min(y, 0.3)))}` : `wheel ${x} ${y}`);
  };
  canvas.addEventListener("wheel", wheel, { passive: false });
}

function forwardKeys(canvas, send, isForPage) {
  // The label of each key that is held, by its code. Shift may change it before the key is released.
  const held = new Map();
  const release = (code) => held.has(code) && (send(`keyup ${code} ${held.get(code)}`), held.delete(code));

  canvas.addEventListener("keydown", (event) => {
    if (isForPage(event)) return;
    const isShortcut = (event.ctrlKey || event.metaKey) && !event.getModifierState("AltGraph");
    // Control-A would select the whole page.
    if (isShortcut ? event.key.toLowerCase() === "a" : !BROWSER_KEYS.includes(event.code)) keep(event);
    const label = [...event.key].length === 1 ? event.key.codePointAt(0) : 0;
    if (!held.has(event.code)) held.set(event.code, label);
    send(`keydown ${event.code} ${held.get(event.code)}`);
    if (label >= 32 && label !== 127 && !isShortcut) send(`text ${label}`);
  });
  canvas.addEventListener("keyup", ({ code, key }) => {
    // macOS reports no release of a key while Command is held.
    (key === "Meta" ? [...held.keys()] : [code]).forEach(release);
  });
  canvas.addEventListener("blur", () => {
    held.clear();
    send("blur");
  });
}
