"""Every public name in each language, read from the Rust source and the Python stubs.

An API maps each type to its members, and each member to its parameters: None if it is no function.
"""

import ast
import re
from collections.abc import Iterator

from support import ROOT

Api = dict[str, dict[str, list[str] | None]]
# Holds the functions and constants that belong to no type.
MODULE = "glisk"


def split_arguments(text: str) -> list[str]:
    """Returns the name that starts each item of a list, ignoring nested brackets."""
    text, count = text.replace("->", ""), 1
    while count:
        text, count = re.subn(r"<[^<>]*>|\([^()]*\)|\[[^][]*\]", "", text)
    names = (re.match(r"\s*(?:&('\w+ )?)?(?:mut )?(\w+)", item) for item in text.split(","))
    return [name[2] for name in names if name and name[2] != "self"]


def visible_source(crate: str) -> str:
    """Returns the source without comments, and without the first line of each hidden item."""
    paths = sorted((ROOT / "crates" / crate / "src").rglob("*.rs"))
    source = "".join(path.read_text(encoding="utf-8") for path in paths)
    source = re.sub(r"^ *//.*\n", "", source, flags=re.M)
    return re.sub(r"#\[doc\(hidden\)\]\n(?: *#.*\n)*.*", "", source)


def rust_members(body: str, prefix: str) -> dict[str, list[str] | None]:
    function = rf"^ +{prefix}(?:const |unsafe |async )?fn (\w+)[^(]*\(((?:[^()]|\([^()]*\))*)\)"
    return {name: split_arguments(text) for name, text in re.findall(function, body, re.M)}


def expand(body: str, macros: dict[str, str]) -> str:
    """Returns `body` and the text of each of `macros` that it calls, directly or not."""
    calls = re.findall(r"^ +(?:[\w$]+::)*(\w+)!\(.*\);$", body, re.M)
    return body + "".join(expand(macros[call], macros) for call in calls if call in macros)


def exports(crate: str) -> Iterator[tuple[str, str]]:
    """Returns the names that a crate exports, each with the crate that defines it."""
    root = (ROOT / "crates" / crate / "src/lib.rs").read_text(encoding="utf-8")
    root = re.sub(r"#\[doc\(hidden\)\]\n[^;]*;", "", root)
    for used, defined in re.findall(r"^pub (?:use ([^;]*);|(?:trait|mod) (\w+))", root, re.M):
        other = re.match(r"glisk_(\w+)", used)
        homes = dict(exports(other[1])) if other else {}
        for name in re.findall(r"(\w+)(?![\w:])", used + defined):
            yield name, homes.get(name, crate)


def rust() -> Api:
    """Returns the Rust API. It relies on rustfmt's layout, since rustdoc's JSON is not stable."""
    homes = dict(exports("glisk"))
    api: Api = {name: {} for name in homes if name[0].isupper() and not name.isupper()}
    api[MODULE] = {name: None for name in homes if name not in api}
    block = r"^(impl(?:<[^\n]*?>)?|pub struct|pub trait) (?:crate::)?(\w+)([^\n]*)\{$(.*?)^\}"
    for crate in set(homes.values()):
        source = visible_source(crate)
        macros = dict(re.findall(r"^macro_rules! (\w+) \{$(.*?)^\}", source, re.M | re.S))
        for kind, name, rest, body in re.findall(block, source, re.M | re.S):
            if homes.get(name) != crate or " for " in rest:
                continue
            body = expand(body, macros)
            for field in re.findall(r"^    pub (\w+):", body, re.M):
                api[name].setdefault(field, None)
            api[name] |= rust_members(body, "" if kind == "pub trait" else "pub ")
        for table in re.findall(r"^settings! \{$(.*?)^\}", source, re.M | re.S):
            api["Settings"] |= {name: [name] for name in re.findall(r"^    (\w+):", table, re.M)}
    return api


def classes(stub: str) -> dict[str, ast.ClassDef]:
    nodes = ast.parse((ROOT / "python/glisk" / stub).read_text(encoding="utf-8")).body
    return {node.name: node for node in nodes if isinstance(node, ast.ClassDef)}


GROUPS = classes("_options.pyi")


def keywords(group: str) -> dict[str, str]:
    """The keywords in one of the stubs' groups, each with the group that declares it."""
    node = GROUPS.get(group)
    if node is None:
        return {}
    found = {
        ast.unparse(line.target): group for line in node.body if isinstance(line, ast.AnnAssign)
    }
    for base in node.bases:
        found |= keywords(ast.unparse(base))
    return found


def group_of(arguments: ast.arguments) -> str:
    """The group that a call's `**options` unpack."""
    return re.findall(r"\w+", ast.unparse(arguments.kwarg))[-1] if arguments.kwarg else ""


def python_parameters(arguments: ast.arguments) -> list[str]:
    """Lists the parameters. An optional one is `name=`, or `name=Group` if a group declares it."""
    names = [argument.arg for argument in arguments.posonlyargs + arguments.args]
    needed = len(names) - len(arguments.defaults)
    return [
        *(name for name in names[:needed] if name not in ("self", "cls")),
        *(f"{name}=" for name in names[needed:] + [named.arg for named in arguments.kwonlyargs]),
        *(f"{name}={group}" for name, group in keywords(group_of(arguments)).items()),
    ]


def python() -> Api:
    """Returns the stubs' API, which other tests compare with the module. A constructor is `new`."""
    stub = ast.parse((ROOT / "python/glisk/_glisk.pyi").read_text(encoding="utf-8"))
    bodies = {name: node.body for name, node in classes("_glisk.pyi").items() if name[0] != "_"}
    bodies[MODULE] = stub.body
    api: Api = {owner: {} for owner in bodies}
    for owner, body in bodies.items():
        for node in body:
            if isinstance(node, ast.AnnAssign) and owner != MODULE:
                api[owner][ast.unparse(node.target)] = None
            elif isinstance(node, ast.FunctionDef):
                name = "new" if node.name == "__new__" else node.name
                marks = "".join(map(ast.unparse, node.decorator_list))
                is_attribute = "property" in marks or "setter" in marks
                if not name.startswith("_") and name != "run_command":
                    api[owner][name] = None if is_attribute else python_parameters(node.args)
    return api
