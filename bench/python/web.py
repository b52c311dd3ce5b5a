"""What the web display costs the `flow` demo, and how soon Chromium shows a click's result."""

import contextlib
import re
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator

import websocket
from playwright.sync_api import sync_playwright
from timing import SIZE, Row, Wanted

FRAMES, SECONDS, CLICKS = 720, 4, 15
# Two places for the slider's knob, just above its rail.
KNOBS = (1100, 579), (1180, 579)
COUNT_PICTURES = """
const { drawImage } = CanvasRenderingContext2D.prototype;
window.pictures = 0;
CanvasRenderingContext2D.prototype.drawImage = function (bitmap, left, top) {
  drawImage.call(this, bitmap, left, top);
  pictures++;
  window.onpicture?.(this);
};
addEventListener("pointerdown", ({ timeStamp, x, y }) => {
  window.latency = new Promise((done) => {
    window.onpicture = (context) => {
      if (context.getImageData(x, y, 1, 1).data[0] < 150) return;
      window.onpicture = null;
      requestAnimationFrame(() => done(performance.now() - timeStamp));
    };
  });
}, true);
"""
Watch = Callable[[str, subprocess.Popen[str]], Row]


def only_confirm(url: str, _program: subprocess.Popen[str]) -> Row:
    """Stands for a browser on another machine, which takes none of this one's time."""
    client, sizes = websocket.create_connection(url.replace("http", "ws", 1)), []
    client.recv()
    start = time.perf_counter()
    with contextlib.closing(client):
        while picture := client.recv():
            client.send("shown")
            sizes.append(len(picture))
    seconds = time.perf_counter() - start
    return {"Pictures a second": len(sizes) / seconds, "MB a second": sum(sizes) / seconds / 1e6}


def in_chromium(url: str, program: subprocess.Popen[str]) -> Row:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": SIZE[0], "height": SIZE[1]})
        page.add_init_script(COUNT_PICTURES)
        page.goto(url)
        time.sleep(1)
        before = page.evaluate("pictures")
        time.sleep(SECONDS)
        rate, latencies = (page.evaluate("pictures") - before) / SECONDS, []
        for click in range(CLICKS):
            page.mouse.click(*KNOBS[click % 2])
            latencies.append(page.evaluate("latency"))
            time.sleep(0.05)
        program.wait()
    return {"Pictures a second": rate, "Click to picture": statistics.median(latencies)}


def measure(display: str, watch: Watch | None) -> Row:
    options = f"--size {SIZE[0]}x{SIZE[1]} --fps 60 --frames {FRAMES} --stats --port 0".split()
    command = [sys.executable, "-m", "glisk", "demo", "flow", "--display", display, *options]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as program:
        assert program.stderr
        row = watch(program.stderr.readline().split()[-1], program) if watch else {}
        [(rate, busy)] = re.findall(
            r"whole run.*?([\d.]+) fps.*?CPU ([\d.]+)", program.stderr.read()
        )
    return {"Frames a second": float(rate), "Frame": float(busy), **row}


def run(wanted: Wanted) -> Iterator[Row]:
    baseline = None
    for name, display, watch in [
        ("headless", "headless", None),
        ("a window under Xvfb", "window", None),
        ("web, no viewer", "web", None),
        ("web, a viewer that decodes nothing", "web", only_confirm),
        ("web, Chromium on the same cores", "web", in_chromium),
    ]:
        if baseline is None or wanted(name):
            found = measure(display, watch)
            baseline = baseline or found["Frame"]
            ratio = found["Frame"] / baseline
            columns = ["Frames a second", "Frame", "Ratio", "Pictures a second", "MB a second"]
            row = {"Display": name} | dict.fromkeys([*columns, "Click to picture"]) | found
            yield row | {"Ratio": ratio, "missed": display == "web" and ratio > 1.15}
