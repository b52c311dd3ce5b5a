// What a program that is compiled to WebAssembly needs of the page. `mod.rs` is its other half.

// The functions that end each wait for a frame.
const sleepers = new Set();
// The surfaces of the windows that are open.
const surfaces = new Set();

export function wake() {
  sleepers.forEach((resume) => resume());
}

function sleep(ms) {
  return new Promise((resolve) => {
    const resume = () => (clearTimeout(timer), sleepers.delete(resume), resolve());
    const timer = setTimeout(resume, Math.min(ms, 1e9));
    sleepers.add(resume);
  });
}

// Resolves at the first animation frame after `ms` or `wake`, in which a window can be seen.
export async function animationFrame(ms) {
  // A timer may fire late, so the last of the wait is left to the caller's next call.
  const MARGIN_MS = 30;
  if (ms > MARGIN_MS) await sleep(ms - MARGIN_MS);
  while (surfaces.size && ![...surfaces].some((it) => it.isInView)) await sleep(Infinity);
  await new Promise(requestAnimationFrame);
}

export function parameter(name) {
  return new URLSearchParams(location.search).get(name) ?? undefined;
}

export async function fetchBytes(url) {
  const response = await fetch(url).catch((error) => Promise.reject(error.message));
  if (!response.ok) throw `the server answered ${response.status} ${response.statusText}`.trim();
  return new Uint8Array(await response.arrayBuffer());
}

let shownError;

export function showError(message) {
  if (message === shownError) return;
  shownError = message;
  console.error(message);
  const holder = document.querySelector("#glisk:not(canvas)");
  const text = Object.assign(document.createElement("pre"), { textContent: message, role: "alert" });
  text.style.cssText = "margin: 0; padding: 1em; white-space: pre-wrap; background: #300; color: #fff";
  if (!holder) text.style.cssText += "; position: fixed; inset: 0 0 auto; z-index: 1";
  (holder ?? document.body).prepend(text);
}

export function createCanvas() {
  return Object.assign(document.createElement("canvas"), { width: 1, height: 1, restorations: 0 });
}

export function createContext(canvas) {
  // Glisk antialiases in its own targets. A copy from the canvas to a texture needs alpha in both.
  return canvas.getContext("webgl2", { antialias: false, alpha: true, depth: true }) ?? undefined;
}

export function restorations(context) {
  return context.canvas.restorations;
}

// A browser allows only about 16 contexts, and may not collect unused ones in time.
export function releaseContext(context) {
  if (!context.canvas.isConnected) context.getExtension("WEBGL_lose_context")?.loseContext();
}

// The canvas of the window that closed last. Its picture stays until another window opens.
let closed = null;

export class Surface {
  isOpen = true;
  isInView = true;
  isStale = false;
  isTyping = false;
  leftFullscreen = false;
  messages = [];

  // `watchPixels` and `forwardInput` are those of `input.js`, which a snippet cannot import.
  constructor(width, height, isFixed, watchPixels, forwardInput) {
    const holder = document.getElementById("glisk");
    if (holder instanceof HTMLCanvasElement) throw 'the element with id="glisk" is a <canvas>; make it a <div>';
    const canvas = createCanvas();
    const size = isFixed ? `width: ${width}px; height: ${height}px` : "width: 100%; height: 100%";
    const place = holder ? `aspect-ratio: ${width} / ${height}; max-height: inherit` : "position: fixed; inset: 0";
    // Containment keeps the number of its pixels from changing its size on the page.
    canvas.style.cssText = `${size}; ${place}; contain: size; contain-intrinsic-size: ${width}px ${height}px`;
    Object.assign(canvas.style, { display: "block", outline: "none", background: "black" });
    canvas.tabIndex = 0;
    const takesFocus = !holder || (closed && document.activeElement === closed);
    closed?.remove();
    closed = null;
    (holder ?? document.body).append(canvas);
    Object.assign(this, { canvas, holder, logicalWidth: width, listening: new AbortController() });
    surfaces.add(this);

    this.watchPage(watchPixels);
    this.watchInput(forwardInput);
    if (takesFocus) canvas.focus({ preventScroll: true });
  }

  listen(target, type, listener) {
    target.addEventListener(type, listener, { signal: this.listening.signal });
  }

  watchPage(watchPixels) {
    const { canvas } = this;
    const redraw = (changes) => (Object.assign(this, changes, { isStale: true }), wake());
    this.sizeWatcher = watchPixels(canvas, (width, height) => redraw({ width, height }));
    this.sizeWatcher.measure();
    this.viewWatcher = new IntersectionObserver((all) => redraw({ isInView: all.at(-1).isIntersecting }));
    this.viewWatcher.observe(canvas);
    this.listen(canvas, "webglcontextlost", (event) => event.preventDefault());
    this.listen(canvas, "webglcontextrestored", () => (canvas.restorations++, redraw()));
    this.listen(canvas, "fullscreenchange", () => redraw({ leftFullscreen: document.fullscreenElement !== canvas }));
  }

  // In an article, a visitor must be able to scroll past the window, and to tab out of it.
  watchInput(forwardInput) {
    const { canvas, holder } = this;
    const isActive = () => this.isOpen && (!holder || document.activeElement === canvas);
    const isForPage = (event) => !isActive() || (holder && event.key === "Tab" && !this.isTyping);
    const send = (message) => {
      // A hidden tab draws no frames, so nothing would empty the queue.
      if (this.isOpen && this.messages.length < 10000) this.messages.push(message);
      wake();
    };
    forwardInput(canvas, send, () => this.logicalWidth, isForPage);
    const setTouchAction = () => (canvas.style.touchAction = isActive() ? "none" : "pan-y");
    setTouchAction();
    ["focus", "blur"].forEach((type) => this.listen(canvas, type, setTouchAction));
    // The browser has taken this finger for scrolling.
    this.listen(canvas, "pointercancel", () => holder && canvas.blur());
    // This comes just after the shortcut's key, and is the only way to read without a prompt.
    this.listen(document, "paste", (event) => (this.clipboard = event.clipboardData.getData("text")));
  }

  get pixelRatio() {
    return devicePixelRatio;
  }

  takeMessages() {
    return this.messages.splice(0);
  }

  // Returns one of the flags, and clears it.
  take(flag) {
    const value = this[flag];
    this[flag] = false;
    return value;
  }

  resize(width, height, logicalWidth) {
    // Setting either side clears the picture, even to the same value.
    if (this.canvas.width !== width || this.canvas.height !== height) Object.assign(this.canvas, { width, height });
    this.logicalWidth = logicalWidth;
    // What the page showed while the program was loading makes way for its first frame.
    if (this.hasDrawn) return;
    this.hasDrawn = true;
    [...(this.holder?.childNodes ?? [])].filter((it) => !("restorations" in it)).forEach((it) => it.remove());
  }

  setTitle(title) {
    this.canvas.ariaLabel = title;
    if (!this.holder) document.title = title;
  }

  setCursorVisible(visible) {
    this.canvas.style.cursor = visible ? "" : "none";
  }

  // A browser grants these two only just after a click or a key.
  setFullscreen(fullscreen) {
    const change = fullscreen ? this.canvas.requestFullscreen?.() : document.exitFullscreen?.();
    change?.catch(() => (this.leftFullscreen = fullscreen));
  }

  copy(text) {
    this.clipboard = text;
    navigator.clipboard?.writeText(text).catch(() => {});
  }

  close() {
    this.isOpen = false;
    this.canvas.style.touchAction = "";
    this.sizeWatcher.stop();
    this.viewWatcher.disconnect();
    this.listening.abort();
    surfaces.delete(this);
    closed = this.canvas;
  }
}
