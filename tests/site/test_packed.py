"""The tests that need only numpy, run in Pyodide against the bundles that the site ships."""

import re
import shutil
from importlib import import_module
from pathlib import Path

import pytest

from featrace.messages import InputError
from featrace.site.bundles import python_bundles
from featrace.site.bytecode import in_pyodide
from featrace.site.cache_and_programs import write_files
from featrace.site.downloads import NUMPY, PURE_WHEELS, unpacked

TESTS = Path(__file__).parents[1]
NATIVE = re.compile(
    r"^\s*(from|import) (hypothesis|pandas|sklearn|scipy|statsmodels|polib|playwright|subprocess"
    r"|tools|tests\.reference|featrace(\.(site|cli|api)|$))",
    re.MULTILINE,
)


def is_portable(file):
    """Neither it nor the helpers that it imports need more than the page has."""
    source = file.read_text("utf-8")
    helpers = re.findall(r"^from tests\.([\w.]+) import", source, re.MULTILINE)
    files = [TESTS / f"{name.replace('.', '/')}.py" for name in helpers]
    return not NATIVE.search(source) and all(is_portable(one) for one in files if one.exists())


PORTABLE = [
    file.relative_to(TESTS.parent).as_posix()
    for folder in ("engine", "data", "lab", "view")
    for file in sorted((TESTS / folder).rglob("test_*.py"))
    if is_portable(file)
]


def run_packed(work, files, without=None):
    for bundle in python_bundles().values():
        kept = [path for path in bundle if not (without and path.startswith(without))]
        write_files(work / "shipped", {path: bundle[path] for path in kept})
    ignore = shutil.ignore_patterns("__pycache__", "*.so")
    for name in ("pytest", "_pytest", "pluggy", "iniconfig", "packaging", "pygments"):
        shutil.copytree(import_module(name).__path__[0], work / "apart" / name, ignore=ignore)
    shutil.copy(import_module("py").__file__, work / "apart")
    for pin in (NUMPY, *PURE_WHEELS):
        shutil.copytree(unpacked(pin), work / "apart", ignore=ignore, dirs_exist_ok=True)
    shutil.copytree(TESTS, work / "project/tests", ignore=ignore)
    runner = Path(__file__).with_name("packed_runner.py").read_text("utf-8")
    return in_pyodide(work, f"{runner}\nrun({files!r})", "shipped", "pass the tests in Pyodide")


def test_the_numpy_only_tests_pass_on_the_packed_bundles(tmp_path):
    passed = re.search(r"(\d+) passed", run_packed(tmp_path, PORTABLE))
    assert int(passed[1]) > 300


def test_a_module_that_is_used_but_not_shipped_is_caught(tmp_path, capsys):
    with pytest.raises(InputError):
        run_packed(tmp_path, ["tests/lab/test_link.py"], without=("urllib/", "sitecustomize"))
    assert "urllib.parse, for featrace.lab.link" in capsys.readouterr().err
