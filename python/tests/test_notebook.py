"""A Window in real JupyterLab, and in a notebook that is run with no browser."""

import base64
import contextlib
import json
import os
import secrets
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import glisk
import nbformat
import pytest
from browser import drag, needs_chromium, screenshot, wait_until
from support import BLUE, RED, at, run, script

NO_DESKTOP = {"DISPLAY": "", "WAYLAND_DISPLAY": ""}
# Makes the kernel say, as one before ipykernel 7 does, that it has no subshells.
OLD_KERNEL = """
from ipykernel.kernelbase import Kernel
info = Kernel.kernel_info.fget
Kernel.kernel_info = property(lambda kernel: info(kernel) | {"supported_features": []})
"""
# It is blue until its slider is dragged to the end, and then red. A key ends it.
SLIDER = """
import glisk
controls, level = glisk.Controls(), 0.0
with glisk.Window("Live", (400, 200), scale_factor=2, fps=30) as window:
    {loop} canvas in window:
        canvas.clear((level, 0.0, 1 - level))
        canvas.rect((0, 190, window.frame % 300, 10), "white")
        with controls.panel(canvas, (10, 10, 300, 60)) as panel:
            level = panel.slider("level", level, (0.0, 1.0))
        if window.input.pressed("d"):
            print("Stopped at", level)
            window.quit()
"""


def save_notebook(path: Path, *cells: str) -> None:
    kernel = {"name": "python3", "display_name": "Python 3"}
    cells = [nbformat.v4.new_code_cell(cell) for cell in cells]
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": kernel}), path)


def saved_pictures(path: Path) -> list:
    """Each output's PNG, and the size at which it is shown."""
    return [
        (
            glisk.Texture.from_bytes(base64.b64decode(output.data["image/png"])).pixels(),
            output.metadata["image/png"],
        )
        for cell in nbformat.read(path, 4).cells
        for output in cell.outputs
        if "image/png" in output.get("data", {})
    ]


def private_folders(folder: Path) -> dict[str, str]:
    names = ["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"]
    return NO_DESKTOP | {name: str(folder / name) for name in names}


@contextlib.contextmanager
def running_in_lab(folder: Path, page, cell: str, subshells: bool) -> Iterator:
    """Runs `cell` in JupyterLab, under a prefix as JupyterHub's proxy has it. Gives its canvas."""
    save_notebook(folder / "a.ipynb", cell)
    settings = folder / "JUPYTER_CONFIG_DIR/lab/user-settings/@jupyterlab/apputils-extension"
    settings.mkdir(parents=True)
    (settings / "notification.jupyterlab-settings").write_text('{"fetchNews": "false"}')
    if not subshells:
        config = folder / "IPYTHONDIR/profile_default/ipython_kernel_config.py"
        config.parent.mkdir(parents=True)
        config.write_text(OLD_KERNEL)
    token = secrets.token_hex(16)
    options = [
        *["--no-browser", "--allow-root", "--port=0", "--ip=127.0.0.1"],
        *[f"--IdentityProvider.token={token}", "--ServerApp.base_url=/user/a/"],
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
    ]
    command = [sys.executable, "-m", "jupyterlab", *options]
    with subprocess.Popen(command, cwd=folder, env=os.environ | private_folders(folder)) as server:
        try:
            info = folder / f"JUPYTER_RUNTIME_DIR/jpserver-{server.pid}.json"
            wait_until(lambda: info.exists() and info.read_text().endswith("}"))
            page.set_default_timeout(120_000)
            page.goto(f"{json.loads(info.read_text())['url']}lab/tree/a.ipynb?token={token}")
            page.get_by_text("(ipykernel) | Idle").wait_for()
            page.locator(".jp-Cell .cm-content").first.click()
            page.keyboard.press("Control+Enter")
            canvas = page.locator(".jp-OutputArea canvas")
            canvas.wait_for()
            yield canvas
        finally:
            server.terminate()


@needs_chromium
@pytest.mark.parametrize(("loop", "subshells"), [("for", True), ("async for", False)])
def test_a_slider_works_while_the_cell_runs_and_the_last_frame_is_saved(
    new_page, tmp_path: Path, loop: str, subshells: bool
) -> None:
    page = new_page(1200, 900)
    with running_in_lab(tmp_path, page, SLIDER.format(loop=loop), subshells) as canvas:
        wait_until(lambda: at(screenshot(canvas), 390, 170) == pytest.approx(BLUE, abs=3))
        x, y, width, height = canvas.bounding_box().values()
        assert (width, height, canvas.get_attribute("width")) == (400, 200, "800")
        drag(page, (x + 40, y + 28), (x + 399, y + 28))
        wait_until(lambda: at(screenshot(canvas), 390, 170) == pytest.approx(RED, abs=3))
        # To JupyterLab these keys mean "delete the cell".
        page.keyboard.type("dd")
        image = page.locator(".jp-OutputArea img")
        image.wait_for()
        page.get_by_text("Stopped at 1.0").wait_for()
        assert image.bounding_box()["width"] == 400
        page.keyboard.press("Control+s")
        wait_until(lambda: '"image/png"' in (tmp_path / "a.ipynb").read_text())
    [(pixels, size)] = saved_pictures(tmp_path / "a.ipynb")
    assert (pixels.shape, size) == ((400, 800, 4), {"width": 400, "height": 200})
    assert at(pixels, 780, 340) == RED


@needs_chromium
def test_without_subshells_a_busy_cell_is_still_live(new_page, tmp_path: Path) -> None:
    with running_in_lab(tmp_path, new_page(1200, 900), SLIDER.format(loop="for"), False) as canvas:
        pictures = set()
        wait_until(lambda: pictures.add(screenshot(canvas).tobytes()) or len(pictures) > 8)


@needs_chromium
def test_running_a_cell_again_ends_the_task_that_it_started(new_page, tmp_path: Path) -> None:
    cell = """
import asyncio, glisk, pathlib
async def show(run):
    async for canvas in glisk.Window("Task", (40, 30)):
        canvas.clear("red")
    pathlib.Path(f"ended-{run}").touch()
tasks = globals().get("tasks", [])
tasks.append(asyncio.create_task(show(len(tasks))))
"""
    page = new_page(1200, 900)
    with running_in_lab(tmp_path, page, cell, True) as canvas:
        page.keyboard.press("Control+Enter")
        wait_until((tmp_path / "ended-0").exists)
        wait_until(lambda: at(screenshot(canvas), 20, 15) == RED)
        assert not (tmp_path / "ended-1").exists()


def execute(folder: Path, *cells: str) -> Path:
    save_notebook(folder / "a.ipynb", *cells)
    source = """
        import nbclient, nbformat
        notebook = nbclient.execute(nbformat.read("a.ipynb", 4), allow_errors=True)
        nbformat.write(notebook, "a.ipynb")
    """
    run(script(folder, source), folder, 0, **private_folders(folder))
    return folder / "a.ipynb"


def test_a_notebook_run_with_no_browser_keeps_each_last_frame(tmp_path: Path) -> None:
    draw = "with window.draw() as canvas: canvas.clear('{}')"
    notebook = execute(
        tmp_path,
        "import glisk\nfor canvas in glisk.Window('A', (40, 30), frames=5): canvas.clear('red')",
        "window = glisk.Window('Left open', (20, 10))\n" + draw.format("lime"),
        draw.format("blue"),
        "sharp = glisk.Offscreen((8, 6), scale_factor=3)\nsharp.clear('red')\nsharp",
    )
    assert [(p.shape[1], at(p, 0, 0), size["width"]) for p, size in saved_pictures(notebook)] == [
        (40, RED, 40),
        (20, BLUE, 20),
        (24, RED, 8),
    ]


def test_without_anywidget_the_error_names_the_extra(tmp_path: Path) -> None:
    cell = "import sys, glisk\nsys.modules['anywidget'] = None\nglisk.Window('A', (40, 30))"
    [output] = nbformat.read(execute(tmp_path, cell), 4).cells[0].outputs
    assert "glisk[jupyter]" in output.evalue
