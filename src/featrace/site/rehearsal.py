"""Runs inside Pyodide at build time, to find the modules that each bundle needs.

It does what a user of each bundle would, and compiles whatever that imported into /work/out.
"""

import ast
import asyncio
import json
import marshal
import sys
import traceback
from contextlib import suppress
from importlib import import_module
from importlib.util import MAGIC_NUMBER
from pathlib import Path
from typing import Any

SOURCE, OUT = Path("/work/source"), Path("/work/out")
BROWSER_ONLY = ("pyscript", "_pyscript", "polyscript", "pyodide_js", "jsffi", "featrace.page")
PYSCRIPT = ("__init__", "context", "ffi", "util")
SOURCELESS = MAGIC_NUMBER + bytes(12)  # a .pyc header with no source to check against


def play(controller: Any, *actions: str) -> None:
    from featrace.view.html import frame

    for action in actions:
        name, _, value = action.partition(" ")
        controller.open(value) if name == "open" else controller.do(name, value)
        controller.finish_work()
        for skeleton in frame.draw(controller.scene).skeletons.values():
            skeleton.draw()


def rehearse_race(controller: Any) -> list[Path]:
    from featrace import messages
    from featrace.view.export import files

    for rule in ("cv", "bic", "p"):
        play(controller, f"open data=pair&rule={rule}&step=99", "chip forward:1", "show tab:models")
    play(controller, "walk 1,0", "point 0.5,0.5,2", "open tab=models&features=17&rule=aic")
    play(controller, "open sheet=key", "open tab=lesson", "open tab=many&samples=100&rows=50")
    play(controller, "open predict=1&rows=%FF", "chip forward:0")
    for kind in files.FILE_NAMES:
        text = "".join(files.export(kind, controller.scene.race, None))
        text.encode(files.encoding(kind))
    for language in messages.LANGUAGES:
        messages.speak(language)
    messages.speak("en")
    try:
        raise RuntimeError("The loader shows a traceback if Python cannot start.")
    except RuntimeError:
        traceback.format_exc()
    bound = [
        *(SOURCE / "featrace/page").glob("*.py"),
        *(SOURCE / "pyscript" / f"{name}.py" for name in PYSCRIPT),
    ]
    for file in bound:
        import_what_it_imports(file)
    return bound


def rehearse_tables(controller: Any) -> list[Path]:
    from featrace.data.examples import EXAMPLES
    from featrace.data.table import find_name
    from featrace.lab.session import Upload
    from featrace.messages import InputError

    for key in EXAMPLES:
        play(controller, "open tab=data", f"example {key}", "race-table", *["next"] * 20)
        play(controller, "chip forward:0", "show tab:models")
    for encoding in ("utf-16", "cp1252"):
        rows = "".join(f"{n % 7},5;{n * n % 11};§ {n % 2}\n" for n in range(30))
        controller.load(Upload("table", f"a;b;c\n{rows}".encode(encoding)))
        play(controller, "show tab:data")
    with suppress(InputError):
        find_name("misspelt", ["spelt"])
    # Which codec a file needs is known only when it arrives.
    import_package("encodings")
    import_package("charset_normalizer")
    import_package("featrace.data.table", but="workbook")
    examples = (SOURCE / "featrace/data/examples").glob("*.csv")
    return [*examples]


def rehearse_sheets(controller: Any) -> list[Path]:
    from featrace.lab.session import Upload

    controller.load(Upload("workbook", Path("/work/workbook.xlsx").read_bytes()))
    play(controller, "show tab:data", "race-table")
    return []


def import_what_it_imports(file: Path) -> None:
    """A file that needs a browser cannot be run here, but its imports can."""
    for node in ast.walk(ast.parse(file.read_text())):
        if isinstance(node, ast.Import):
            names = [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and node.module:
            names = [node.module]
        else:
            continue
        for name in names:
            if not name.startswith((*BROWSER_ONLY, "featrace.data.table")) and name != "js":
                import_module(name)


def import_package(name: str, but: str = "") -> None:
    from pkgutil import iter_modules

    for module in iter_modules(import_module(name).__path__):
        if module.name not in (but, "__main__", "cli", "mbcs", "oem", "_win_cp_codecs"):
            import_module(f"{name}.{module.name}")


def write(path: str, content: bytes) -> str:
    if path.endswith(".py"):
        code = compile(content, path, "exec", dont_inherit=True, optimize=2)
        path, content = path + "c", SOURCELESS + marshal.dumps(code)
    (OUT / path).parent.mkdir(parents=True, exist_ok=True)
    (OUT / path).write_bytes(content)
    return path


def write_new_modules(written: set[str]) -> list[str]:
    paths = []
    for module in list(sys.modules.values()):
        spec = vars(module).get("__spec__") if isinstance(module, type(sys)) else None
        if spec and spec.has_location and spec.origin not in written:
            written.add(spec.origin)
            path = spec.origin.split("/", 3)[3]  # without /work/source/ or /work/stdlib/
            paths.append(write(path, spec.loader.get_data(spec.origin)))
    return paths


async def main() -> None:
    await asyncio.sleep(0)
    written: set[str] = set()
    stages = {"interpreter": write_new_modules(written)}
    sys.path.insert(0, str(SOURCE))
    from featrace.lab.controller import Controller

    controller = Controller()
    rehearsals = {"race": rehearse_race, "tables": rehearse_tables, "sheets": rehearse_sheets}
    for stage, rehearse in rehearsals.items():
        extra = rehearse(controller)
        stages[stage] = write_new_modules(written)
        stages[stage] += [write(str(file.relative_to(SOURCE)), file.read_bytes()) for file in extra]
    Path("/work/stages.json").write_text(json.dumps(stages))
