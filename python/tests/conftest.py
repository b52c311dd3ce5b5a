import os
from collections.abc import Iterator

import pytest
from support import SIZE

import glisk

for variable in [name for name in os.environ if name.startswith("GLISK_") and name != "GLISK_GL"]:
    del os.environ[variable]


@pytest.fixture(scope="session")
def shared_canvas() -> Iterator[glisk.Offscreen]:
    with glisk.Offscreen(SIZE) as canvas:
        yield canvas


@pytest.fixture
def canvas(shared_canvas: glisk.Offscreen) -> glisk.Offscreen:
    """A black canvas. All are the same one, since compiling its shaders is most of a test's time."""
    shared_canvas.reset(SIZE)
    return shared_canvas
