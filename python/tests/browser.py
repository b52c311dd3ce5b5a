"""Helpers for the tests that use Chromium."""

import io
import shutil
import time
from collections.abc import Callable

import numpy as np
import pytest
from PIL import Image
from support import Pixels

CHROMIUM = shutil.which("chromium") or shutil.which("google-chrome")
needs_chromium = pytest.mark.skipif(not CHROMIUM, reason="needs Chromium")


def screenshot(page_or_element) -> Pixels:
    return np.asarray(Image.open(io.BytesIO(page_or_element.screenshot())).convert("RGBA"))


def wait_until(condition: Callable[[], object], seconds: float = 60) -> None:
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)


def drag(page, start, end) -> None:
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=5)
    page.mouse.up()
