
// A notebook's viewer, as anywidget loads it.

// Returns a function that sends a message to the kernel. A busy cell holds up every message but
// those to a subshell, and JupyterLab gives a widget's own messages one only if a setting says so.
async function connect(model) {
  const kernel = model.widget_manager?.kernel;
  if (!kernel?.supportsSubshells) return (message) => model.send(message);
  const [comm_id, window] = model.get("address");
  // Each subshell is a thread, so the page keeps one for each run of a kernel.
  const subshells = (globalThis.gliskSubshells ??= {});
  const { subshell_id } = (await (subshells[comm_id] ??= kernel.requestCreateSubshell({}).done)).content;
  const prefix = Math.random().toString(36);
  let count = 0;
  return (message) => {
    const header = { msg_type: "comm_msg", msg_id: `${prefix}-${count++}`, date: new Date().toISOString(), subshell_id };
    kernel.sendShellMessage({
      channel: "shell",
      header: { ...header, session: kernel.clientId, username: kernel.username, version: "5.2" },
      content: { comm_id, data: { window, message } },
      parent_header: {},
      metadata: {},
      buffers: [],
    });
  };
}

export default {
  render({ model, el }) {
    // JupyterLab would take keys for its own shortcuts.
    el.dataset.lmSuppressShortcuts = "true";
    const sender = connect(model);
    const viewer = createViewer(el, (message) => sender.then((send) => send(message)), false);
    const show = () => model.get("picture").byteLength && viewer.show(model.get("picture"));
    model.on("change:picture", show);
    viewer.sendViewport();
    show();
    return () => {
      model.off("change:picture", show);
      viewer.remove();
    };
  },
};
