"""Runs inside Pyodide. pytest and the tests may use modules that are not shipped; we may not."""

import builtins
import io
import os
import sys
from contextlib import redirect_stdout

WATCHED = ("featrace", "numpy", "htpy", "markupsafe", "charset_normalizer", "openpyxl")
SPARE = ["/build/apart", "/lib/python314.zip"]
unshipped = set()


class Spares:
    """Finds the rest of a package that is only partly shipped."""

    @staticmethod
    def find_spec(name, path, target=None):
        from importlib.machinery import PathFinder

        folder = name.rpartition(".")[0].replace(".", "/")
        return PathFinder.find_spec(name, [f"{spare}/{folder}" for spare in SPARE])


def is_shipped(module):
    spec = vars(module).get("__spec__")
    return not (spec and spec.has_location) or spec.origin.startswith("/build/shipped/")


def on_behalf_of_featrace(frame):
    """A test may call more of numpy than the product does."""
    while frame and not frame.f_globals.get("__name__", "").startswith(("featrace", "tests")):
        frame = frame.f_back
    return frame and frame.f_globals["__name__"].startswith("featrace")


def watching(real_import):
    def watched(name, globals=None, locals=None, fromlist=(), level=0):
        module = real_import(name, globals, locals, fromlist, level)
        caller = sys._getframe(1)
        importer = caller.f_globals.get("__name__", "")
        if importer.startswith(WATCHED) and on_behalf_of_featrace(caller):
            whole = module if fromlist or level else sys.modules[name]
            parts = [vars(whole).get(part) for part in fromlist or ()]
            for one in (whole, *parts):
                if isinstance(one, type(sys)) and not is_shipped(one):
                    unshipped.add(f"{one.__name__}, for {importer}")
        return module

    return watched


def run(files):
    sys.meta_path.append(Spares)
    sys.path.append("/build/project")
    os.chdir("/build/project")
    builtins.__import__ = watching(builtins.__import__)
    import pytest

    options = [
        "-q",
        "--tb=short",
        "--capture=sys",
        "--import-mode=importlib",
        "-p",
        "no:cacheprovider",
    ]
    with redirect_stdout(io.StringIO()) as report:
        status = pytest.main([*options, "-p", "no:faulthandler", *files])
    if status or unshipped:
        raise SystemError(f"{report.getvalue()}\nUsed but not shipped: {sorted(unshipped)}")
    print(report.getvalue())
