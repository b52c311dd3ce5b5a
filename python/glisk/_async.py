"""A window's loop for `async for`."""

import asyncio
from collections.abc import AsyncIterator
from typing import TYPE_CHECKING

from ._glisk import Canvas, Window

if TYPE_CHECKING:
    from ._notebook import Inline

# asyncio cannot wait on a display, so an idle window looks for input this often, in seconds.
POLL_INTERVAL = 0.01
# A kernel takes many turns of its event loop to deliver one message, so it is given this long.
KERNEL_PAUSE = 0.002


async def frames(window: Window, canvas: Canvas, inline: "Inline | None") -> AsyncIterator[Canvas]:
    if inline:
        inline.outlives_cell = True
    while True:
        await asyncio.sleep(KERNEL_PAUSE if inline else 0)
        while (seconds := window._poll_next_frame()) is not None:
            await asyncio.sleep(min(seconds, POLL_INTERVAL))
        if window.closed:
            return
        yield canvas
