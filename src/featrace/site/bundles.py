"""Sort the runtime and our code into bundles: those that the opening race needs, and the rest."""

import json
import sys
from pathlib import Path

from featrace.site import archive
from featrace.site.bytecode import compiled
from featrace.site.cache_and_programs import Files, cached, read_files, run
from featrace.site.catalogs import catalogs
from featrace.site.downloads import PYODIDE, unpacked
from featrace.site.imports import imports, module_name
from featrace.site.javascript_rewrites import scripts
from featrace.site.libraries import libraries, pyscript_imports
from featrace.site.packing import packed
from featrace.site.wasm_exports import trimmed
from featrace.web_files import WEB

PACKAGE = Path(__file__).parents[1]
# The layers above the page, which it may not import, and what the build turns into something else.
NOT_SHIPPED = ("api", "cli", "site", "selector.py", "__main__.py", "web", "locale")
AT_START = ("decoder", "scripts", "wasm", "stdlib", "numpy", "app")
# Large packages that only tables need, by the bundle that holds each.
ON_FIRST_USE = {"random": "numpy.random", "tables": "charset_normalizer", "sheets": "openpyxl"}


def bundles() -> dict[str, bytes]:
    """Each bundle's packed bytes, by name. The same sources give the same bytes."""
    staged, script_files = python_bundles(), scripts()
    compiled_libraries = [
        content
        for files in staged.values()
        for path, content in files.items()
        if path.endswith(".so")
    ]
    wasm, glue = trimmed(
        (unpacked(PYODIDE) / "pyodide.asm.wasm").read_bytes(),
        script_files.pop("glue").decode(),
        compiled_libraries,
        b" ".join(script_files.values()).decode(),
    )
    joined = {name: archive.joined(files) for name, files in staged.items()}
    runtime = {"scripts": archive.joined(script_files | {"glue": glue.encode()}), "wasm": wasm}
    return packed(runtime | joined)


def python_bundles() -> dict[str, Files]:
    """Our code is bundled apart from the libraries, so that a change to it sends only itself."""
    ours = _our_files()
    opening = _imported_by_the_opening_race(ours)
    first = {path for path in ours if _owner(path) in opening}
    staged = _libraries_for(ours, first, opening)
    race = staged.pop("race")
    numpy = {path: race.pop(path) for path in list(race) if path.startswith("numpy/")}
    more = compiled(ours)
    app = {path: more.pop(path) for path in list(more) if _owner(path) in opening}
    stdlib = staged.pop("interpreter") | race
    later = {"libraries": staged["libraries"], "more": more}
    later |= {bundle: staged[bundle] for bundle in ON_FIRST_USE}  # each needs those before it
    modules = {
        bundle: sorted(module_name(path) for path in files if path.endswith((".pyc", ".so")))
        for bundle, files in later.items()
    }
    app["featrace/page/bundles.json"] = json.dumps(modules).encode()
    languages = {
        language: {f"featrace/locale/{language}.mo": catalog}
        for language, catalog in catalogs().items()
    }
    stdlib |= _module_finder([*stdlib, *numpy, *app])
    return {"stdlib": stdlib, "numpy": numpy, "app": app} | later | languages


def _module_finder(paths: list[str]) -> Files:
    files = {module_name(path): path for path in sorted(paths) if path.endswith((".pyc", ".so"))}
    source = Path(__file__).with_name("module_finder.py").read_text("utf-8")
    return compiled({"sitecustomize.py": f"{source}\nFILES.update({files!r})".encode()})


def _our_files() -> Files:
    shipped = {
        f"featrace/{path}": content
        for path, content in read_files(PACKAGE).items()
        if path.partition("/")[0] not in NOT_SHIPPED
    }
    # A downloaded report holds stylesheets.
    return shipped | {f"featrace/web/{file.name}": file.read_bytes() for file in WEB.glob("*.css")}


def _owner(path: str) -> str:
    """The module that a file is, or for a data file the package that it is in."""
    return module_name(path if path.endswith((".py", ".pyc")) else path.rpartition("/")[0])


def _imported_by_the_opening_race(ours: Files) -> set[str]:
    def play(work: Path) -> bytes:
        return run([sys.executable, "play.py"], "play the opening race", work).encode()

    program = {"play.py": Path(__file__).with_name("opening.py").read_bytes()}
    return set(cached("opening", ours | program, play).decode().split())


def _libraries_for(ours: Files, first: set[str], opening: set[str]) -> dict[str, Files]:
    names = {path: imports(source) for path, source in ours.items() if path.endswith(".py")}
    at_start = {name for path in first for name in names.get(path, ())} & opening
    every = set().union(*names.values())
    large = {
        bundle: {name for name in every if f"{name}.".startswith(f"{package}.")}
        for bundle, package in ON_FIRST_USE.items()
    }
    race = at_start | pyscript_imports() | {"traceback"}
    return libraries({"race": race, "libraries": every.difference(race, *large.values())} | large)
