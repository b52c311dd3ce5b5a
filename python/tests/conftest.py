import os
from collections.abc import Iterator

import glisk
import pytest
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
