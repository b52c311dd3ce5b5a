"""The docs' samples and command lines run, and their links lead somewhere."""

import os
import re
import shlex
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest
from support import CHARACTER, ROOT, run, save_pyramid, script

PAGES = {
    page.relative_to(ROOT).as_posix(): page.read_text(encoding="utf-8")
    for page in sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
}
QUICKLY = {"GLISK_DISPLAY": "headless", "GLISK_FRAMES": "2"}


def blocks(language: str) -> dict[str, str]:
    return {
        f"{page}-{number}": block
        for page, text in PAGES.items()
        for number, block in enumerate(
            re.findall(rf"^```{language}\n(.*?)^```", text, re.M | re.S), 1
        )
    }


def glisk_commands() -> list[str]:
    """Finds the commands in shell blocks, services and prose, without their pipes, variables and
    comments."""
    lines = [line for block in blocks("(?:sh|ini)").values() for line in block.splitlines()]
    # Without a flag or a second word, it only names a subcommand. Capitals stand for a value.
    spans = re.findall(r"`(glisk \w+ [^`]+)`", "".join(PAGES.values()))
    lines += [span for span in spans if not re.search(r"[ \[][A-Z]{3,}\b", span)]
    found = (re.search(r"(?:^|\| |/bin/|=\S+ )(glisk [^|#>]+)", line) for line in lines)
    return sorted({command[1].strip() for command in found if command})


@pytest.fixture
def folder(tmp_path: Path) -> Path:
    """A folder with the files that the docs mention."""
    shutil.copy(CHARACTER, tmp_path / "robot.glb")
    shutil.copy(
        ROOT / "crates/formats/tests/dialects/binary-crlf-header.ply", tmp_path / "scan.ply"
    )
    np.save(tmp_path / "scan.npy", np.arange(60).reshape(3, 4, 5))
    save_pyramid(tmp_path / "part.stl")
    save_pyramid(tmp_path / "prints/pyramid.stl")
    return tmp_path


@pytest.mark.parametrize("name", blocks("python"))
def test_a_python_sample_runs(folder: Path, name: str) -> None:
    run(script(folder, blocks("python")[name]), folder, 0, **QUICKLY)


@pytest.mark.parametrize("command", glisk_commands())
def test_a_glisk_command_runs(folder: Path, command: str) -> None:
    words = shlex.split(command)
    # With nobody to tap the screen, calibration can only say that it needs one.
    status = 1 if words[1] == "calibrate" else 0
    run([sys.executable, "-m", *words], folder, status, **QUICKLY, XDG_CACHE_HOME=str(folder))
    for flag, value in zip(words, words[1:], strict=False):
        assert flag not in ("-o", "--sheet") or (folder / value).exists()


@pytest.mark.parametrize("name", blocks("sh"))
def test_a_shell_sample_parses_and_names_what_exists(tmp_path: Path, name: str) -> None:
    """Lines that install or build are too slow to run here; scripts/test-install tries those."""
    sample = blocks("sh")[name]
    run(["bash", "-n", "-c", sample], tmp_path)
    for path in re.findall(r"(?<![\w/])(?:scripts|crates|examples)/[\w./-]+", sample):
        assert (ROOT / path).exists()
        assert not path.startswith("scripts") or os.access(ROOT / path, os.X_OK)


def test_every_page_with_rust_is_a_doctest() -> None:
    manual = (ROOT / "crates/glisk/src/manual.rs").read_text(encoding="utf-8")
    assert [
        page for page, text in PAGES.items() if "```rust" in text and f'"{page}"' not in manual
    ] == []
    assert [page for page, text in PAGES.items() if re.search("```rust.*ignore", text)] == []


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page: str) -> None:
    prose = re.sub(r"```.*?```|`[^`]*`", "", PAGES[page], flags=re.S)
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = (ROOT / page).parent / path if path else ROOT / page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8").lower(), re.M)
            assert anchor in [
                re.sub(r"[^\w -]", "", heading).replace(" ", "-") for heading in headings
            ]
    assert not page.startswith("docs/") or f"({page})" in PAGES["README.md"]
