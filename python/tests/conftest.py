import os
from collections.abc import Callable, Iterator

import glisk
import pytest
from browser import CHROMIUM
from playwright.sync_api import Browser, Page, sync_playwright
from support import SIZE

for variable in [name for name in os.environ if name.startswith("GLISK_") and name != "GLISK_GL"]:
    del os.environ[variable]


@pytest.fixture(scope="session")
def shared_canvas() -> Iterator[glisk.Offscreen]:
    with glisk.Offscreen(SIZE) as canvas:
        yield canvas


@pytest.fixture
def canvas(shared_canvas: glisk.Offscreen) -> glisk.Offscreen:
    """A black canvas. It is shared, since compiling shaders is most of a test's time."""
    shared_canvas.reset(SIZE)
    return shared_canvas


@pytest.fixture(scope="module")
def chromium() -> Iterator[Browser]:
    # Playwright runs an event loop while it is open, which other modules' tests must not find.
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def new_page(chromium: Browser) -> Iterator[Callable[..., Page]]:
    """Opens a tab of a size, with any other options of Playwright's."""

    def new_page(width=400, height=300, **options):
        return chromium.new_page(viewport={"width": width, "height": height}, **options)

    yield new_page
    for context in chromium.contexts:
        context.close()
