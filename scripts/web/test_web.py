"""The WebAssembly build in Chromium. `scripts/test-web` builds the site that these tests serve."""

import functools
import gzip
import http.server
import io
import os
import shutil
import threading
from pathlib import Path

import pytest
from compare import compare
from PIL import Image
from playwright.sync_api import sync_playwright

PICTURES = Path(os.environ["GLISK_PICTURES"])
DEMOS = sorted(it.stem for it in (PICTURES / "native").glob("*.png"))
STILL = "GLISK_FRAMES=1&GLISK_SMOOTH=on"
RED, BLUE = (255, 0, 0), (0, 0, 255)


@pytest.fixture(scope="session")
def address():
    class Handler(http.server.SimpleHTTPRequestHandler):
        def log_message(self, *_):
            pass

    handler = functools.partial(Handler, directory=PICTURES / "site")
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture(scope="session")
def chromium():
    with sync_playwright() as playwright:
        arguments = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"]
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=arguments)


class Tab:
    def __init__(self, page):
        self.page, self.log = page, []
        page.set_default_timeout(120_000)
        page.on("console", lambda message: self.log.append(message.text.removeprefix("glisk: ")))
        page.on("pageerror", lambda error: self.log.append(f"uncaught: {error}"))

    def until(self, condition):
        for _ in range(600):
            if condition():
                return
            assert not self.page.query_selector("pre"), self.log
            self.page.wait_for_timeout(50)
        raise AssertionError(self.log)

    def logs(self, line):
        self.until(lambda: line in self.log)

    def picture(self):
        return Image.open(io.BytesIO(self.page.screenshot())).convert("RGB")

    def shows(self, point, color):
        self.until(lambda: self.picture().getpixel(point) == color)

    def assert_like(self, expected, name):
        # The canvas takes its size as the first frame is rendered.
        self.until(lambda: self.page.evaluate("document.querySelector('canvas')?.width > 1"))
        self.page.screenshot(path=PICTURES / "web" / name)
        assert not self.page.query_selector("pre"), self.log
        assert [line for line in self.log if "GL_INVALID" in line or "uncaught" in line] == []
        is_alike, summary = compare(expected, PICTURES / "web" / name)
        print(name, summary)
        assert is_alike, summary


@pytest.fixture
def visit(chromium, address):
    def visit(path, size=(400, 200), body="", **options):
        page = chromium.new_page(viewport={"width": size[0], "height": size[1]}, **options)
        tab = Tab(page)
        html = (PICTURES / "site/probe.html").read_text().replace("<script", body + "<script")
        page.route(
            "**/probe.html?*", lambda route: route.fulfill(body=html, content_type="text/html")
        )
        page.goto(f"{address}/{path}")
        return tab

    yield visit
    for context in chromium.contexts:
        context.close()


@pytest.mark.parametrize("demo", DEMOS)
def test_a_demo_is_like_linuxs(visit, demo):
    # Visitors have GPUs, so this takes the code's path for those.
    tab = visit(f"demo.html?demo={demo}&GLISK_TIME=0.8&GLISK_TUNING=gpu&{STILL}", (640, 400))
    tab.assert_like(PICTURES / "native" / f"{demo}.png", f"{demo}.png")


@pytest.mark.parametrize("tuning", ["gpu", "software"])
def test_the_other_features_are_like_linuxs(visit, tuning):
    tab = visit(f"probe.html?case=features&GLISK_TUNING={tuning}&{STILL}", (800, 600))
    tab.assert_like(PICTURES / "features.png", f"features-{tuning}.png")


def test_the_picture_returns_after_a_lost_context(visit):
    tab = visit("probe.html?case=features&GLISK_SMOOTH=on&GLISK_FPS=0.5", (800, 600))
    tab.assert_like(PICTURES / "features.png", "before-loss.png")
    tab.page.evaluate("""async () => {
        const canvas = document.querySelector("canvas");
        const next = (type) => new Promise((done) => canvas.addEventListener(type, done));
        const control = canvas.getContext("webgl2").getExtension("WEBGL_lose_context");
        control.loseContext();
        await next("webglcontextlost");
        await new Promise((done) => setTimeout(done, 2500));
        control.restoreContext();
        await next("webglcontextrestored");
        canvas.width = 1;
    }""")
    tab.assert_like(PICTURES / "features.png", "after-loss.png")


def test_the_gallery_links_every_demo(visit):
    page = visit("index.html").page
    links = page.eval_on_selector_all("a", "all => all.map(it => it.search)")
    assert sorted(links) == [f"?demo={demo}" for demo in DEMOS]
    assert page.evaluate("[...document.images].every(it => it.naturalWidth > 0)")


def test_the_manuals_program_runs_and_is_small(visit):
    tab = visit("sketch/")
    # Chromium drops input until it has painted the page.
    tab.shows((200, 100), (0, 0, 0))
    tab.page.mouse.move(200, 100)
    tab.shows((200, 100), (255, 99, 71))
    files = [it for it in (PICTURES / "site/sketch").rglob("*") if it.is_file()]
    size = sum(len(gzip.compress(it.read_bytes())) for it in files)
    print(f"The download is {size:,} bytes.")
    assert size <= 1_500_000


def test_mouse_wheel_and_keys_arrive(visit):
    tab = visit("probe.html?case=input")
    tab.shows((395, 195), BLUE)
    assert tab.page.title() == "<i>Probe"
    tab.page.mouse.click(50, 120, button="right")
    tab.page.mouse.wheel(0, 100)
    for key in ("Escape", "A"):
        tab.page.keyboard.press(key)
    for line in ["ButtonUp(Right)", "Wheel(DVec2(0.0, -1.0))", "KeyDown(Escape)", "Text('A')"]:
        tab.logs(line)
    tab.shows((50, 120), RED)


def test_a_field_uses_the_systems_clipboard(visit):
    tab = visit("probe.html?case=input", permissions=["clipboard-read", "clipboard-write"])
    tab.shows((395, 195), BLUE)
    tab.page.evaluate("navigator.clipboard.writeText('née')")
    tab.page.mouse.click(300, 24)
    tab.logs("ButtonUp(Left)")
    tab.page.wait_for_timeout(500)
    tab.page.keyboard.press("Control+V", delay=200)
    tab.page.keyboard.type("!")
    tab.logs("name née!")
    for keys in ("Control+A", "Control+C"):
        tab.page.keyboard.press(keys, delay=200)
    tab.until(lambda: tab.page.evaluate("navigator.clipboard.readText()") == "née!")


def test_a_touch_lands_on_a_sharp_picture_that_follows_the_page(visit):
    tab = visit("probe.html?case=input", device_scale_factor=2, has_touch=True)
    tab.logs("frame [400, 200] at 2")
    tab.shows((790, 390), BLUE)
    tab.page.touchscreen.tap(60, 130)
    tab.logs("TouchUp(Touch { id: 0, position: DVec2(60.0, 130.0) })")
    tab.shows((120, 260), RED)
    tab.page.set_viewport_size({"width": 500, "height": 300})
    tab.shows((980, 580), BLUE)
    assert tab.picture().getpixel((979, 580)) == (0, 0, 0)


@pytest.mark.parametrize(("height", "shown"), [("90px", 90), ("auto", 150)])
def test_a_window_fills_its_element(visit, height, shown):
    holder = f'<div id="glisk" style="margin: 22px; width: 300px; height: {height}"></div>'
    tab = visit("probe.html?case=input", body=holder, device_scale_factor=2)
    tab.logs(f"frame [300, {shown}] at 2")
    tab.shows((650, 2 * shown + 30), BLUE)
    tab.page.mouse.move(70, 72)
    tab.logs("PointerMoved(DVec2(40.0, 50.0))")
    assert tab.page.title() == "Glisk"


ARTICLE = '<div id="glisk" style="width: 384px">Loading</div><input><p style="height: 2000px">Text'


def test_an_article_keeps_its_wheel_and_its_tab_key(visit):
    tab = visit("probe.html?case=twice", (400, 300), ARTICLE)
    page, focus = tab.page, "document.activeElement.tagName"
    tab.shows((388, 196), BLUE)
    assert page.inner_text("#glisk") == ""
    page.mouse.move(100, 120)
    page.mouse.wheel(0, 20)
    tab.until(lambda: page.evaluate("scrollY") == 20)
    page.mouse.click(100, 120)
    page.mouse.wheel(0, 100)
    tab.logs("Wheel(DVec2(0.0, -1.0))")
    page.keyboard.press("Control+A")
    assert page.evaluate("[scrollY, getSelection().toString()]") == [20, ""]

    # The next window takes over the keyboard.
    page.evaluate("document.querySelector('canvas').id = 'first'")
    page.keyboard.press("q")
    page.wait_for_selector("#first", state="detached")
    assert page.evaluate(focus) == "CANVAS"
    page.keyboard.press("Tab")
    assert page.evaluate(focus) == "INPUT"


def test_a_window_out_of_view_waits(visit):
    tab = visit("probe.html?case=input", (400, 300), ARTICLE)
    tab.shows((388, 196), BLUE)
    tab.page.evaluate("scrollTo(0, 1000)")
    tab.page.wait_for_timeout(1000)
    tab.page.evaluate("glisk.style = 'width: 200px; transform: scale(0.5)'")
    tab.page.wait_for_timeout(500)
    assert "frame [200, 100] at 1" not in tab.log
    tab.page.evaluate("scrollTo(0, 0)")
    tab.logs("frame [200, 100] at 1")


def test_the_program_learns_that_fullscreen_has_ended(visit):
    tab = visit("probe.html?case=input")
    tab.shows((395, 195), BLUE)
    tab.page.keyboard.press("f")
    tab.page.wait_for_function("document.fullscreenElement")
    tab.logs("fullscreen true")
    tab.log.clear()
    tab.page.evaluate("document.exitFullscreen()")
    tab.logs("fullscreen false")


def test_a_canvas_of_the_pages_own_is_refused(visit):
    page = visit("probe.html?case=input", body='<canvas id="glisk"></canvas>').page
    assert "make it a <div>" in page.inner_text("pre")


def test_an_idle_program_draws_nothing(visit):
    tab = visit("probe.html?case=input")
    tab.shows((395, 195), BLUE)
    tab.page.wait_for_timeout(1000)
    count = len(tab.log)
    tab.page.wait_for_timeout(1000)
    assert tab.log[count:] == []


def test_offscreen_canvases_are_read_back(visit):
    visit("probe.html?case=offscreen").logs("read [255, 0, 0, 255] 7 4.000")


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("blocking", "use `next_frame_async().await`"),
        ("missing", "<b>missing.glb: the server answered 404"),
        ("load", "character.glb: a browser has no files"),
        ("save", "a.png: a browser has no files"),
        ("record", "a.gif: a browser has no files"),
        ("input&GLISK_GL=gl3", "a browser offers es3"),
        ("input&GLISK_FPS=fast", "GLISK_FPS"),
        ("panic", "no case is called panic"),
    ],
)
def test_an_error_is_shown_as_text(visit, query, message):
    assert message in visit(f"probe.html?case={query}").page.inner_text("pre")
