
// The page: a viewer that fills the browser's window, on a WebSocket that reconnects.

const RETRY_MS = 500;
// After a window has closed, the program may open another.
const RETRIES_AFTER_CLOSE = 20;

const box = document.querySelector("main");
const status = document.querySelector("p");
let socket;
let retriesLeft = Infinity;

function send(message) {
  if (socket?.readyState === WebSocket.OPEN) socket.send(message);
}

const viewer = createViewer(box, send, true);
viewer.canvas.focus();

function connect() {
  socket = new WebSocket(location.href.replace(/^http/, "ws").replace(/#.*/, ""));
  socket.binaryType = "arraybuffer";
  socket.onopen = () => {
    retriesLeft = Infinity;
    status.textContent = viewer.canvas.width ? "" : "Waiting for the program to draw…";
    viewer.sendViewport();
  };
  socket.onmessage = ({ data }) => {
    if (typeof data === "string") {
      document.title = data;
    } else {
      status.textContent = "";
      viewer.show(new DataView(data));
    }
  };
  socket.onclose = async ({ code }) => {
    // A socket does not say why it was refused.
    if (code === 1006 && (await fetch(location.href).catch(() => {}))?.status === 403) {
      status.textContent = "Another run has this port now. Open the address that it printed.";
      return;
    }
    if (code === 1000) retriesLeft = RETRIES_AFTER_CLOSE;
    status.textContent = retriesLeft === Infinity ? "Reconnecting…" : "The window has closed.";
    if (retriesLeft-- > 0) setTimeout(connect, RETRY_MS);
  };
}
connect();
