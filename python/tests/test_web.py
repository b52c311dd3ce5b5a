"""`GLISK_DISPLAY=web`, seen from Chromium and from clients that misbehave."""

import contextlib
import http.client
import os
import re
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import urlsplit

import glisk
import numpy as np
import pytest
import websocket
from browser import drag, needs_chromium, screenshot, wait_until
from support import BLUE, RED, at, read, run, save_pyramid, script

STILL = """
def draw(canvas):
    canvas.clear("navy")
    canvas.rect((0, 0, 20, 20), "red")
    for ring in range(5, 200, 5):
        canvas.circle(canvas.area.center, ring, glisk.hsv(ring / 200, 1, 1), 1)
    canvas.text("Sharp", (30, 30), 11)
"""
# It draws only when something happens, and prints each event.
PROBE = f"""
import glisk
{STILL}
with glisk.Window("</title><script>alert(1)</script>", (320, 240)) as window:
    for canvas in window:
        draw(canvas)
        for event in window.input.events:
            print("Event", event.type, repr(event.key or event.text), event.position or event.wheel)
        print("frame", window.frame, *window.size, canvas.scale_factor)
        if window.input.pressed("t"):
            window.title = "<b>new</b>"
        window.idle()
"""
NOISE = """
import glisk, numpy as np
noise = np.random.default_rng(1).integers(0, 256, (7, 480, 640, 3), np.uint8)
with glisk.Window("Noise", (640, 480), vsync=False) as window:
    for canvas in window:
        canvas.image(noise[window.frame % 7], (0, 0))
        print("frame", window.frame)
"""


class Program:
    def __init__(self, command, variables):
        defaults = {"GLISK_DISPLAY": "web", "GLISK_PORT": "0", "PYTHONUNBUFFERED": "1"}
        self.process = subprocess.Popen(
            command,
            env=os.environ | defaults | variables,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        self.lines = []
        self.reader = threading.Thread(target=self.read)
        self.reader.start()

    def read(self):
        for line in self.process.stdout:
            self.lines.append(line)

    def find(self, pattern):
        return re.findall(pattern, "".join(self.lines), re.M)

    def wait_for(self, pattern):
        wait_until(lambda: self.find(pattern) or not self.reader.is_alive())
        assert self.find(pattern), "".join(self.lines[-30:])
        return self.find(pattern)[-1]

    @property
    def url(self):
        return self.wait_for(r"watch at (\S+)")

    def frames_pass(self, count):
        target = len(self.lines) + count
        wait_until(lambda: len(self.lines) >= target)

    def resident_mib(self):
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(re.search(r"VmRSS:\s*(\d+)", status)[1]) / 1024

    def stop(self):
        self.process.terminate()
        self.reader.join()
        self.process.communicate()
        assert not self.find("panicked|Traceback"), "".join(self.lines[-30:])


@pytest.fixture
def start(tmp_path: Path) -> Iterator:
    """Starts a program from its source, or a command."""
    with contextlib.ExitStack() as stack:

        def start(source, **variables):
            command = script(tmp_path, source) if isinstance(source, str) else source
            program = Program(command, variables)
            stack.callback(program.stop)
            return program

        yield start


def expected(size, scale_factor=1):
    names = {"glisk": glisk}
    exec(STILL, names)
    with glisk.Offscreen(size, scale_factor=scale_factor) as canvas:
        names["draw"](canvas)
        return canvas.pixels()


def wait_for_picture(page, pixels):
    wait_until(lambda: np.array_equal(screenshot(page), pixels))


def get(url, target=None, **headers):
    parts = urlsplit(url)
    with contextlib.closing(http.client.HTTPConnection(parts.netloc, timeout=30)) as connection:
        connection.request("GET", target or f"/?{parts.query}", headers=headers)
        response = connection.getresponse()
        return response.status, response.read().decode()


@contextlib.contextmanager
def connect(url, **options):
    client = websocket.create_connection(url.replace("http", "ws", 1), timeout=30, **options)
    with contextlib.closing(client.sock):
        yield client


def is_dropped(client):
    with contextlib.suppress(websocket.WebSocketConnectionClosedException, ConnectionError):
        while client.recv():
            pass
    return True


@needs_chromium
@pytest.mark.parametrize("scale_factor", [1, 1.5, 2])
def test_a_still_picture_is_exact_in_every_device_pixel(start, new_page, scale_factor) -> None:
    program, page = start(PROBE), new_page(device_scale_factor=scale_factor)
    page.goto(program.url)
    wait_for_picture(page, expected((400, 300), scale_factor))
    page.set_viewport_size({"width": 500, "height": 200})
    wait_for_picture(page, expected((500, 200), scale_factor))
    page.mouse.click(123, 45)
    program.wait_for(r"button_down")
    assert "123.0, 45.0" in program.find(r".*pointer_moved.*")[-1]


@needs_chromium
def test_the_page_fetches_nothing_and_its_title_is_text(start, new_page) -> None:
    program, page, seen = start(PROBE), new_page(), []
    page.on("request", lambda request: seen.append(request.url))
    for event in ["dialog", "console", "pageerror"]:
        page.on(event, lambda what: seen.append(what))
    page.goto(program.url)
    wait_until(lambda: page.title() == "</title><script>alert(1)</script>")
    page.keyboard.press("t")
    wait_until(lambda: page.title() == "<b>new</b>")
    assert seen == [program.url]


@needs_chromium
def test_input_arrives_as_ordinary_events_and_escape_ends_the_loop(start, new_page) -> None:
    program, page = start(PROBE), new_page(has_touch=True)
    page.goto(program.url)
    wait_for_picture(page, expected((400, 300)))
    page.mouse.click(30, 40, button="right")
    page.mouse.wheel(0, -200)
    program.wait_for("wheel")
    page.keyboard.press("Shift+A")
    page.keyboard.press("ArrowLeft")
    page.touchscreen.tap(50, 60)
    program.wait_for("touch_up")
    events = "".join(line for line in program.lines if line.startswith("Event"))
    wanted = [
        *["button_down", "right", "button_up", "right", "wheel", r"0\.0, 2\.0"],
        *["key_down", "shift", "key_down", "'a'", "text", "'A'", "key_up", "'a'", "'left'"],
        *["touch_down", r"50\.0, 60\.0", "touch_up"],
    ]
    assert re.search(".*".join(wanted), events, re.S), events
    page.keyboard.press("Escape")
    assert program.process.wait(60) == 0
    page.get_by_text("The window has closed.").wait_for()


@needs_chromium
def test_a_slider_is_dragged_while_a_solver_runs(start, new_page) -> None:
    program = start("""
        import glisk
        window, controls, level = glisk.Window("Solver", (400, 300)), glisk.Controls(), 0.0
        while True:
            if window.due:
                with window.draw() as canvas:
                    canvas.clear((level, 0.0, 1 - level))
                    with controls.panel(canvas, (10, 10, 300, 60)) as panel:
                        level = panel.slider("level", level, (0.0, 1.0))
    """)
    page = new_page()
    page.goto(program.url)
    wait_until(lambda: at(screenshot(page), 390, 290) == BLUE)
    drag(page, (40, 28), (399, 28))
    wait_until(lambda: at(screenshot(page), 390, 290) == RED)


@needs_chromium
def test_glisk_view_is_orbited_from_the_page(start, new_page, tmp_path: Path) -> None:
    save_pyramid(tmp_path / "part.stl")
    view = [sys.executable, "-m", "glisk", "view", str(tmp_path / "part.stl"), "--display", "web"]
    program, page = start(view, GLISK_DISPLAY=""), new_page()
    page.goto(program.url)
    wait_until(lambda: screenshot(page)[180, 200, 0] > 80)
    before = screenshot(page)[:, :, 0] > 80
    drag(page, (200, 100), (200, 220))
    wait_until(lambda: ((screenshot(page)[:, :, 0] > 80) != before).sum() > 2000)


@needs_chromium
def test_a_reload_a_second_viewer_and_a_dropped_connection_resume(start, new_page) -> None:
    program, first, second = start(PROBE), new_page(), new_page()
    picture = expected((400, 300))
    # Keeps the page's sockets where the test can reach them.
    first.add_init_script(
        "WebSocket = class extends WebSocket { constructor(url) { window.last = super(url) } }"
    )
    for page in [first, second, first]:
        page.goto(program.url)
        wait_for_picture(page, picture)
    first.evaluate("document.querySelector('canvas').width = 9; last.close(4000)")
    wait_for_picture(first, picture)
    first.keyboard.press("t")
    wait_until(lambda: second.title() == "<b>new</b>")


@needs_chromium
def test_a_page_says_when_another_run_has_its_port(start, new_page) -> None:
    first, page = start(PROBE), new_page()
    page.goto(first.url)
    wait_for_picture(page, expected((400, 300)))
    first.process.kill()
    first.process.wait()
    start(PROBE, GLISK_PORT=str(urlsplit(first.url).port))
    page.get_by_text("Another run has this port").wait_for()


@needs_chromium
def test_a_recording_keeps_its_size_and_input_is_mapped(start, new_page, tmp_path: Path) -> None:
    program, page = start(PROBE, GLISK_OUTPUT=str(tmp_path / "a.png")), new_page(160, 300)
    page.goto(program.url)
    wait_until(lambda: at(screenshot(page), 0, 90)[0] > 200)
    page.mouse.click(80, 150)
    program.wait_for("button_up")
    position = re.findall(r"[\d.]+", program.find(r".*pointer_moved.*")[-1])
    assert [float(number) for number in position] == pytest.approx([160, 120], abs=1.5)
    page.keyboard.press("Escape")
    assert program.process.wait(60) == 0
    assert np.array_equal(read(tmp_path / "a.png"), expected((320, 240)))


@needs_chromium
def test_a_scaled_picture_has_bars_and_the_cursor_can_be_hidden(start, new_page) -> None:
    program, page = start(PROBE, GLISK_SCALED="on", GLISK_CURSOR="off"), new_page(800, 480)
    page.goto(program.url)
    bars = np.pad(expected((320, 240), 2), [(0, 0), (80, 80), (0, 0)])
    bars[..., 3] = 255
    wait_for_picture(page, bars)
    assert page.evaluate("document.querySelector('canvas').style.cursor") == "none"
    page.mouse.click(100, 50)
    program.wait_for(r"pointer_moved None \(10\.0, 25\.0\)")


def test_it_prints_a_tunnel_listens_on_loopback_and_sleeps_when_idle(start) -> None:
    program = start(PROBE)
    port = urlsplit(program.url).port
    assert re.fullmatch(rf"http://127\.0\.0\.1:{port}/\?token=[0-9a-f]{{32}}", program.url)
    program.wait_for(rf"ssh -N -L {port}:127\.0\.0\.1:{port} \S+$")
    if sys.platform == "linux":
        listening = rf"(\w+):{port:04X} \w+:0000 0A"
        assert re.findall(listening, Path("/proc/net/tcp").read_text()) == ["0100007F"]
    program.wait_for("frame 0")
    time.sleep(0.5)
    assert len(program.find("^frame")) == 1


def test_every_request_needs_the_token_its_own_host_and_its_own_origin(start) -> None:
    url = start(PROBE).url
    parts = urlsplit(url)
    assert get(url)[0] == get(url, Host="localhost:9")[0] == 200
    other = urlsplit(start(PROBE).url).query
    for target in ["/", "/?token=", f"/?{parts.query[:-1]}", f"/?{other}", "/favicon.ico"]:
        status, text = get(url, target)
        assert (status, "token is missing or wrong" in text) == (403, True)
    assert get(url, Host=f"other.test:{parts.port}")[0] == 403
    assert get(url, f"/other?{parts.query}")[0] == get(url, f"/?{parts.query}&window=2")[0] == 404
    for address, options in [
        (url[:-1], {}),
        (url, {"origin": "http://other.test"}),
        (url, {"origin": "http://127.0.0.1:9"}),
        (url, {"origin": "null"}),
        (url, {"host": "other.test", "origin": "http://other.test"}),
    ]:
        refused = pytest.raises(websocket.WebSocketBadStatusException, match="403")
        with refused, connect(address, **options):
            pass


@needs_chromium
def test_chromium_is_refused_with_a_wrong_token_or_from_another_origin(start, new_page) -> None:
    program, other, page = start(PROBE), start(PROBE), new_page(bypass_csp=True)
    assert page.goto(program.url[:-1]).status == 403
    page.goto(other.url)
    opens = """url => new Promise(done => Object.assign(new WebSocket(url.replace("http", "ws")),
        { onopen: () => done(true), onerror: () => done(false) }))"""
    assert [page.evaluate(opens, it.url) for it in [other, program]] == [True, False]


def test_a_malformed_message_or_request_drops_only_its_sender(start) -> None:
    program = start(PROBE)
    with connect(program.url) as good:
        for send in [
            lambda client: client.send("move nan 0"),
            lambda client: client.send("move 1 " + "0" * 300),
            lambda client: client.send_binary(b"shown"),
            lambda client: client.sock.sendall(
                b"\x81\xff" + (1 << 60).to_bytes(8, "big") + b"mask"
            ),
            lambda client: client.sock.sendall(b"\xff" * 99),
        ]:
            with connect(program.url) as client:
                send(client)
                assert is_dropped(client)
        for request in [b"\0\xff\r\n\r\n", b"GET /" + b"a" * (32768 - 5)]:
            with socket.create_connection(("127.0.0.1", urlsplit(program.url).port), 30) as raw:
                raw.sendall(request)
                assert raw.recv(12) == b"HTTP/1.1 400"
        good.send("viewport 4000000000 3 0.1")
        good.send("text 65")
        program.wait_for("'A'")
    program.wait_for(r"frame \d+ \d{4,5}\.\d+ 30\.0")


def test_messages_over_the_rate_wait_their_turn(start) -> None:
    program = start(PROBE)
    with connect(program.url) as client:
        began = time.monotonic()
        for message in ["shown"] * 4001 + ["text 65"]:
            client.send(message)
        program.wait_for("'A'")
        assert time.monotonic() - began > 1.5


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_stalled_viewers_neither_stop_the_program_nor_grow_it(start) -> None:
    program = start(NOISE)
    with connect(program.url) as silent, connect(program.url) as unread:
        # This one asks for more without reading any, until its connection is full.
        for _ in range(60):
            unread.send("shown")
            program.frames_pass(5)
        before = program.resident_mib()
        program.frames_pass(300)
        assert program.resident_mib() < before + 20, "300 frames are 350 MiB"
        program.process.terminate()
        program.process.wait(20)
        pictures = [message for message in iter(silent.recv, "") if isinstance(message, bytes)]
    assert len(pictures) == 3, "two that it never confirmed, and the last"


def test_windows_share_a_port_which_is_free_again_after_them(start, tmp_path: Path) -> None:
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        message = run(script(tmp_path, PROBE), tmp_path, 1, GLISK_DISPLAY="web", GLISK_PORT=port)
        assert re.search(f"port {port}: .*in use.*GLISK_PORT", message)
    source = """
        import glisk, time
        glisk.Window("gone", (8, 8)).close()
        windows = [glisk.Window(title, (8, 8)) for title in ["one", "two"]]
        print("ready")
        time.sleep(99)
    """
    program = start(source, GLISK_PORT=port)
    program.wait_for("ready")
    gone, one, two = program.find(r"watch at (\S+)")
    assert (gone, two) == (one, f"{one}&window=2")
    with connect(one) as first, connect(two) as second:
        assert [first.recv(), second.recv()] == ["one", "two"]


def test_with_no_display_the_error_points_to_the_web(tmp_path: Path) -> None:
    if any(Path("/dev").glob("fb*")) or Path("/dev/dri").exists():
        pytest.skip("this machine may have a screen")
    for command, status in [(script(tmp_path, PROBE), 1), (["glisk", "doctor"], 0)]:
        command = [sys.executable, "-m", *command] if command[0] == "glisk" else command
        assert "GLISK_DISPLAY=web" in run(command, tmp_path, status, DISPLAY="", WAYLAND_DISPLAY="")
    with pytest.raises(RuntimeError, match="only for Python in Jupyter"):
        glisk.Window("Inline", (8, 8), display="notebook")
