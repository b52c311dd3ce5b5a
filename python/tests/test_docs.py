"""The examples and the docs' samples run."""

import re
import sys
from pathlib import Path

import numpy as np
import pytest
from support import ROOT, XVFB, film_frames, needs_xvfb, read, run, script

EXAMPLES = sorted((ROOT / "examples" / "python").glob("*.py"))
PAGES = [page for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))] if page.exists()]
SAMPLES = {
    f"{page.name}-{number}": sample
    for page in PAGES
    for number, sample in enumerate(
        re.findall(r"^```python\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S), 1
    )
}


@pytest.mark.parametrize("display", ["headless", pytest.param("window", marks=needs_xvfb)])
@pytest.mark.parametrize("example", EXAMPLES, ids=lambda path: path.stem)
def test_an_example_is_short_and_moves(tmp_path: Path, example: Path, display: str) -> None:
    assert len(example.read_text(encoding="utf-8").splitlines()) < 60
    command = [*(XVFB if display == "window" else []), sys.executable, str(example)]
    run(command, tmp_path, GLISK_DISPLAY=display, GLISK_FRAMES="4", GLISK_OUTPUT="%d.png")
    first, *_, last = map(read, sorted(tmp_path.glob("*.png")))
    assert len(np.unique(last.view(np.uint32))) > 100
    assert (first != last).any()


def test_the_n_body_run_is_saved_as_an_mp4(tmp_path: Path) -> None:
    run([sys.executable, str(ROOT / "examples/python/nbody.py")], tmp_path, GLISK_FRAMES="3")
    assert film_frames(tmp_path / "nbody.mp4") == 3


@pytest.mark.parametrize("name", SAMPLES)
def test_a_sample_runs(tmp_path: Path, name: str) -> None:
    (tmp_path / "robot.glb").write_bytes(next(ROOT.glob("crates/cli/**/*.glb")).read_bytes())
    run(script(tmp_path, SAMPLES[name]), tmp_path, GLISK_DISPLAY="headless", GLISK_FRAMES="2")
