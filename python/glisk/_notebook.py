"""Shows a window in the output of a Jupyter cell, through the kernel's own channel."""

import contextlib
import threading
import time
import uuid
import weakref
from typing import Any

from ._glisk import _Notebook

try:
    import anywidget
    import comm
    import traitlets
    from IPython import get_ipython
    from IPython.display import Image, display
except ImportError as error:
    raise ImportError(
        "a Window in a notebook needs anywidget: install the extra `glisk[jupyter]`, or run "
        "`%pip install anywidget` and reload the page"
    ) from error

# The time from one picture to the next, in seconds, where the widget's replies cannot be heard.
UNCONFIRMED_INTERVAL = 1 / 15


class Inbox(comm.base_comm.BaseComm):  # type: ignore[misc]
    """Takes every window's input from a subshell. A widget's own comm will not do, as ipykernel
    sends its messages to the shell that last wrote to it, which is the busy one."""

    def __init__(self) -> None:
        super().__init__(target_name="glisk", primary=False)
        self.windows = weakref.WeakValueDictionary[str, "Inline"]()
        comm.get_comm_manager().register_comm(self)

    def publish_msg(self, *_arguments: object, **_options: object) -> None:
        pass

    def handle_msg(self, message: dict[str, Any]) -> None:
        """Unlike the usual handler it does not run the hooks that end a cell, which would show and
        close a matplotlib figure that the busy cell is still making."""
        self.deliver(**message["content"]["data"])

    def deliver(self, window: str, message: Any) -> None:
        if inline := self.windows.get(window):
            inline.receive(message)


INBOX = Inbox()


class View(anywidget.AnyWidget):  # type: ignore[misc]
    _esm = _Notebook.SCRIPT
    picture = traitlets.Bytes().tag(sync=True)
    # The inbox's id, and the window's key in it.
    address = traitlets.List().tag(sync=True)

    def __repr__(self) -> str:
        return "glisk.Window"


class Inline:
    """A window's output. It is a widget while frames come, and between cells and at the end a PNG,
    which a saved notebook keeps."""

    def __init__(self, notebook: _Notebook) -> None:
        self.notebook = notebook
        self.window_thread = threading.get_ident()
        # Whether frames may go on coming after the cell that draws them has ended.
        self.outlives_cell = False
        # Whether the widget's messages come through a subshell, and so while a cell is busy.
        self.hears_widget = False
        # The number of the frame that the output shows as a PNG, or None while it is live.
        self.still_frame: int | None = None
        self.output_lock = threading.Lock()
        key = uuid.uuid4().hex
        INBOX.windows[key] = self
        self.view = View(address=[INBOX.comm_id, key])
        self.view.on_msg(lambda _, message, __: INBOX.deliver(key, message))
        self.output = display(self.view, display_id=True)
        self.cell_id = get_ipython().kernel.get_parent().get("metadata", {}).get("cellId")
        self.events = get_ipython().events
        self.events.register("pre_run_cell", self.begin_cell)
        self.events.register("post_run_cell", self.end_cell)
        threading.Thread(target=self.send_pictures, name="glisk-inline", daemon=True).start()

    def receive(self, message: Any) -> None:
        self.hears_widget |= threading.get_ident() != self.window_thread
        with contextlib.suppress(TypeError, ValueError):
            self.notebook.receive(message)

    def send_pictures(self) -> None:
        while (picture := self.notebook.next_picture()) is not None:
            with self.output_lock:
                self.view.picture = picture
                if self.still_frame not in (None, self.notebook.frame_count):
                    self.still_frame = None
                    self.output.update(self.view)
            if not self.hears_widget or self.still_frame is not None:
                time.sleep(UNCONFIRMED_INTERVAL)
                self.notebook.receive("shown")
        self.freeze()
        # Closing the widget would turn its messages that are still on their way into warnings.
        self.view.picture = b""

    def begin_cell(self, cell: Any) -> None:
        """Running its cell again clears the window's output, after which nobody could see it."""
        if self.cell_id and cell.cell_id == self.cell_id:
            self.notebook.request_close()

    def end_cell(self, _result: object) -> None:
        """It runs before the cell is reported done, which is when nbconvert stops listening."""
        is_closed = self.notebook.closed
        if is_closed or (threading.get_ident() == self.window_thread and not self.outlives_cell):
            self.freeze()
        if is_closed:
            self.events.unregister("pre_run_cell", self.begin_cell)
            self.events.unregister("post_run_cell", self.end_cell)

    def freeze(self) -> None:
        with self.output_lock:
            frame = self.notebook.frame_count
            if frame != self.still_frame and (snapshot := self.notebook.snapshot()):
                png, (width, height) = snapshot
                self.still_frame = frame
                self.output.update(Image(png, width=round(width), height=round(height)))
                # The widget is gone, and will not confirm what it was last sent.
                self.notebook.receive("shown")
