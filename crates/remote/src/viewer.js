// Shows the pictures that `encode.rs` makes, and sends input as the messages that `message.rs` reads.

const HEADER_BYTES = 24;
// Each button's bit in `PointerEvent.buttons`.
const BUTTONS = { left: 1, right: 2, middle: 4 };
// A notch of the wheel in each `WheelEvent.deltaMode`: pixels, lines and pages.
const NOTCH = [100, 3, 1];
// The browser keeps these keys, and every shortcut with Control or Command.
const BROWSER_KEYS = ["F5", "F11", "F12"];

// Adds a canvas to `box`. If it `fills` the box, the window is resized to match.
function createViewer(box, send, fills) {
  const canvas = box.appendChild(document.createElement("canvas"));
  Object.assign(canvas, { width: 0, height: 0, tabIndex: 0 });
  Object.assign(canvas.style, { display: "block", outline: "none", touchAction: "none", maxWidth: "100%" });
  const context = canvas.getContext("2d", { alpha: false });
  let scaleFactor = 1;
  let boxPixels = null;
  let drawn = Promise.resolve();

  // The picture has its logical size, or less if that does not fit.
  function layOut() {
    const [width, height] = [canvas.width / scaleFactor, canvas.height / scaleFactor];
    const room = box.getBoundingClientRect();
    const fit = fills ? Math.min(1, (room.width + 1) / width, (room.height + 1) / height) : 1;
    canvas.style.width = `${width * fit}px`;
  }

  function sendViewport() {
    const { width, height } = box.getBoundingClientRect();
    const estimate = [width, height].map((side) => Math.round(side * devicePixelRatio));
    // The browser's own count is exact, but some give it unscaled when they emulate a screen.
    const size = boxPixels?.every((side, axis) => Math.abs(side - estimate[axis]) <= 1) ? boxPixels : estimate;
    send(`viewport ${size.map((side) => Math.max(side, 1)).join(" ")} ${devicePixelRatio}`);
  }

  const observer = new ResizeObserver(([{ devicePixelContentBoxSize: sizes }]) => {
    boxPixels = sizes && [sizes[0].inlineSize, sizes[0].blockSize];
    layOut();
    sendViewport();
  });
  if (fills) observer.observe(box);
  // Moving to another monitor changes the ratio, and may leave the box as it is.
  (function watchPixelRatio() {
    const changed = () => canvas.isConnected && (sendViewport(), watchPixelRatio());
    matchMedia(`(resolution: ${devicePixelRatio}dppx)`).addEventListener("change", changed, { once: true });
  })();

  function show(message) {
    const [width, height, left, top] = [0, 4, 8, 12].map((at) => message.getUint32(at, true));
    const file = new Uint8Array(message.buffer, message.byteOffset + HEADER_BYTES, message.byteLength - HEADER_BYTES);
    const decoded = createImageBitmap(new Blob([file]));
    const draw = async () => {
      const bitmap = await decoded;
      const scale = message.getFloat32(16, true);
      if (width !== canvas.width || height !== canvas.height || scale !== scaleFactor) {
        [canvas.width, canvas.height, scaleFactor] = [width, height, scale];
        layOut();
      }
      canvas.style.cursor = message.getUint32(20, true) ? "none" : "";
      context.drawImage(bitmap, left, top);
      bitmap.close();
    };
    // A hidden tab has no animation frames, so it is sent nothing more.
    drawn = drawn.then(draw).catch(console.error).then(() => requestAnimationFrame(() => send("shown")));
  }

  function position({ clientX, clientY }) {
    const { left, top, width } = canvas.getBoundingClientRect();
    const scale = canvas.width / scaleFactor / width || 1;
    return `${((clientX - left) * scale).toFixed(2)} ${((clientY - top) * scale).toFixed(2)}`;
  }

  forwardPointers(canvas, send, position);
  forwardKeys(canvas, send);
  return { canvas, show, sendViewport, remove: () => (observer.disconnect(), canvas.remove()) };
}

function keep(event) {
  event.preventDefault();
  event.stopPropagation();
}

function forwardPointers(canvas, send, position) {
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
    keep(event);
    send(`move ${position(event)}`);
    const [x, y] = [event.deltaX, event.deltaY].map((delta) => -delta / NOTCH[event.deltaMode]);
    // A pinch on a trackpad comes as the wheel with Control.
    send(event.ctrlKey ? `zoom ${Math.exp(Math.max(-0.3, Math.min(y, 0.3)))}` : `wheel ${x} ${y}`);
  };
  canvas.addEventListener("wheel", wheel, { passive: false });
}

function forwardKeys(canvas, send) {
  // The label of each key that is held, by its code. Shift may change it before the key is released.
  const held = new Map();
  const release = (code) => held.has(code) && (send(`keyup ${code} ${held.get(code)}`), held.delete(code));

  canvas.addEventListener("keydown", (event) => {
    const isShortcut = (event.ctrlKey || event.metaKey) && !event.getModifierState("AltGraph");
    if (!isShortcut && !BROWSER_KEYS.includes(event.code)) keep(event);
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
