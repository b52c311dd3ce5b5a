// Shows the pictures that `encode.rs` makes, and sends the messages that `message.rs` reads.
// It follows `input.js` of the display crate, in one module.

const HEADER_BYTES = 24;

// Adds a canvas to `box`. If it `fills` the box, the window is resized to match.
function createViewer(box, send, fills) {
  const canvas = box.appendChild(document.createElement("canvas"));
  Object.assign(canvas, { width: 0, height: 0, tabIndex: 0 });
  Object.assign(canvas.style, { display: "block", outline: "none", touchAction: "none", maxWidth: "100%" });
  const context = canvas.getContext("2d", { alpha: false });
  let scaleFactor = 1;
  let drawn = Promise.resolve();

  // The picture has its logical size, or less if that does not fit.
  function layOut() {
    const [width, height] = [canvas.width / scaleFactor, canvas.height / scaleFactor];
    const room = box.getBoundingClientRect();
    const fit = fills ? Math.min(1, (room.width + 1) / width, (room.height + 1) / height) : 1;
    canvas.style.width = `${width * fit}px`;
  }

  const size = watchPixels(box, (width, height) => {
    layOut();
    send(`viewport ${width} ${height} ${devicePixelRatio}`);
  });
  if (!fills) size.stop();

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

  forwardInput(canvas, send, () => canvas.width / scaleFactor);
  return { canvas, show, sendViewport: size.measure, remove: () => (size.stop(), canvas.remove()) };
}
