// What a program that is compiled to WebAssembly needs of the page. `mod.rs` is its other half.

// The functions that end each wait for a frame.
const sleepers = new Set();

export function wake() {
  sleepers.forEach((resume) => resume());
}

// Resolves at the first animation frame after `ms`, or after `wake`.
export function animationFrame(ms) {
  // A timer may fire late, so the last of the wait is left to the caller's next call.
  const MARGIN_MS = 30;
  return new Promise((resolve) => {
    if (ms <= MARGIN_MS) return requestAnimationFrame(resolve);
    const resume = () => {
      clearTimeout(timer);
      sleepers.delete(resume);
      requestAnimationFrame(resolve);
    };
    const timer = setTimeout(resume, Math.min(ms - MARGIN_MS, 1e9));
    sleepers.add(resume);
  });
}

export function parameter(name) {
  return new URLSearchParams(location.search).get(name) ?? undefined;
}

export async function fetchBytes(url) {
  const response = await fetch(url).catch((error) => Promise.reject(error.message));
  if (!response.ok) throw `the server answered ${response.status} ${response.statusText}`.trim();
  return new Uint8Array(await response.arrayBuffer());
}

export function showError(message) {
  console.error(message);
  const holder = document.getElementById("glisk");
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
  // `watchPixels` and `forwardInput` are those of `input.js`, which a snippet cannot import.
  constructor(width, height, isFixed, watchPixels, forwardInput) {
    const holder = document.getElementById("glisk");
    const canvas = (this.canvas = createCanvas());
    const size = isFixed ? `width: ${width}px; height: ${height}px` : "width: 100%; height: 100%";
    const place = holder ? `aspect-ratio: ${width} / ${height}` : "position: fixed; inset: 0";
    // Containment keeps the number of its pixels from changing its size on the page.
    canvas.style.cssText = `${size}; ${place}; contain: size; display: block; outline: none`;
    Object.assign(canvas.style, { touchAction: "none", background: "black" });
    canvas.tabIndex = 0;
    closed?.remove();
    closed = null;
    (holder ?? document.body).append(canvas);
    if (!holder) canvas.focus();
    Object.assign(this, { fillsPage: !holder, isOpen: true, messages: [], isStale: false, logicalWidth: width });

    const redraw = () => ((this.isStale = true), wake());
    const send = (message) => {
      // A hidden tab draws no frames, so nothing would empty the queue.
      if (this.isOpen && this.messages.length < 10000) this.messages.push(message);
      wake();
    };
    this.watcher = watchPixels(canvas, (width, height) => (Object.assign(this, { width, height }), redraw()));
    this.watcher.measure();
    forwardInput(canvas, send, () => this.logicalWidth);
    canvas.addEventListener("webglcontextlost", (event) => event.preventDefault());
    canvas.addEventListener("webglcontextrestored", () => (canvas.restorations++, redraw()));
    // This comes just after the shortcut's key, and is the only way to read without a prompt.
    this.onPaste = (event) => (this.clipboard = event.clipboardData.getData("text"));
    document.addEventListener("paste", this.onPaste);
  }

  get pixelRatio() {
    return devicePixelRatio;
  }

  takeMessages() {
    return this.messages.splice(0);
  }

  takeStale() {
    const { isStale } = this;
    this.isStale = false;
    return isStale;
  }

  resize(width, height, logicalWidth) {
    // Setting either side clears the picture, even to the same value.
    if (this.canvas.width !== width || this.canvas.height !== height) Object.assign(this.canvas, { width, height });
    this.logicalWidth = logicalWidth;
  }

  setTitle(title) {
    this.canvas.ariaLabel = title;
    if (this.fillsPage) document.title = title;
  }

  setCursorVisible(visible) {
    this.canvas.style.cursor = visible ? "" : "none";
  }

  // A browser grants these two only just after a click or a key.
  setFullscreen(fullscreen) {
    const change = fullscreen ? this.canvas.requestFullscreen?.() : document.exitFullscreen?.();
    change?.catch(() => {});
  }

  copy(text) {
    this.clipboard = text;
    navigator.clipboard?.writeText(text).catch(() => {});
  }

  close() {
    this.isOpen = false;
    this.watcher.stop();
    document.removeEventListener("paste", this.onPaste);
    closed = this.canvas;
  }
}
