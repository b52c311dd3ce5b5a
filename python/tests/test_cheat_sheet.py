"""The cheat sheet names all that is public in each language, and nothing else."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import public_api
import pytest
from support import ROOT

APIS = {"Rust": public_api.rust(), "Python": public_api.python()}
# The sheet gives Python's name for an argument where Rust has another.
RUST_NAMES = {
    "start": {"from"},
    "end": {"to"},
    "color": {"paint", "stroke"},
    "cmap": {"scale"},
    "data": {"bytes"},
    "key": {"switch"},
    "matrix": {"transform"},
    "mode": {"blend"},
    "pixels": {"image"},
}


@dataclass
class Entry:
    owners: list[str]
    name: str
    arguments: list[str] | None
    is_keyword: bool


def rows() -> Iterator[list[list[str]]]:
    """The code in each cell: owners, then names in both languages, in Rust and in Python."""
    for line in (ROOT / "docs/cheat-sheet.md").read_text(encoding="utf-8").splitlines():
        cells = [re.findall(r"`([^`]+)`", cell) for cell in line.split("|")[1:-1]]
        if len(cells) == 4 and cells[0]:
            yield cells


def entries(language: str) -> Iterator[Entry]:
    for owners, both, rust, python in rows():
        for code in both + (rust if language == "Rust" else python):
            parts = re.fullmatch(r"(\w+)(?:\((.*)\)|(=))?", code)
            assert parts, f"{code} is not a name, a call or a keyword"
            arguments = None if parts[2] is None else re.findall(r"\w+", parts[2])
            yield Entry(owners, parts[1], arguments, bool(parts[3]))


def takes(language: str, parameters: list[str], arguments: list[str]) -> bool:
    """Whether a function's parameters are `arguments`, in order, and then only optional ones."""
    given, rest = parameters[: len(arguments)], parameters[len(arguments) :]
    others = RUST_NAMES if language == "Rust" else {}
    return (
        len(given) == len(arguments)
        and all(
            p.split("=")[0] in {a, *others.get(a, ())}
            for p, a in zip(given, arguments, strict=True)
        )
        and all("=" in parameter for parameter in rest)
    )


def meanings(language: str, entry: Entry) -> Iterator[str]:
    """Each `Type.member` and `keyword=Group` that an entry stands for."""
    for owner in entry.owners:
        name, _, call = owner.partition(".")
        for member, parameters in APIS[language].get(name, {}).items():
            optional = {p.split("=")[0]: p for p in parameters or [] if "=" in p}
            if entry.arguments is None and entry.name in optional and call in ("", member):
                yield optional[entry.name]
            if member != entry.name or call or entry.is_keyword:
                continue
            if entry.arguments is None or takes(language, parameters or [], entry.arguments):
                yield f"{name}.{member}"
                yield from (optional[a] for a in entry.arguments or [] if a in optional)


@pytest.mark.parametrize("language", APIS)
def test_all_on_the_sheet_exists(language: str) -> None:
    wrong = [entry for entry in entries(language) if not any(meanings(language, entry))]
    assert not wrong, "\n".join(f"{e.owners[0]}: {e.name} {e.arguments or ''}" for e in wrong)


def test_every_row_is_about_something() -> None:
    known = {name for api in APIS.values() for name in api}
    known |= {f"{name}.{call}" for name, calls in APIS["Python"].items() for call in calls}
    assert {owner for owners, *_ in rows() for owner in owners} - known == set()


@pytest.mark.parametrize("language", APIS)
def test_all_that_is_public_is_on_the_sheet(language: str) -> None:
    public = set(APIS[language])
    for name, members in APIS[language].items():
        public |= {f"{name}.{member}" for member in members}
        public |= {p for parameters in members.values() for p in parameters or [] if "=" in p}
    assert len(public) > 500, "the source is no longer understood"
    listed = {owner for owners, *_ in rows() for owner in owners}
    listed |= {meaning for entry in entries(language) for meaning in meanings(language, entry)}
    missing = sorted(public - listed)
    assert not missing, f"add these to docs/cheat-sheet.md: {' '.join(missing)}"
