
// A notebook's viewer, as anywidget loads it.
export default {
  render({ model, el }) {
    // JupyterLab would take keys for its own shortcuts.
    el.dataset.lmSuppressShortcuts = "true";
    const viewer = createViewer(el, (message) => model.send(message), false);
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
