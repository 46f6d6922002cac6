import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import featrace
from featrace import site
from featrace.cli import main
from featrace.messages import InputError
from featrace.site import downloads, javascript_rewrites, python_rewrites, wasm_exports
from featrace.site.bundles import AT_START, python_bundles
from featrace.site.cache_and_programs import cache_folder
from featrace.site.rewrites import Rewrite, rewritten
from featrace.web_files import WEB


def files(folder):
    return {
        f.relative_to(folder).as_posix(): f.read_bytes() for f in folder.rglob("*") if f.is_file()
    }


def build_copy(tmp_path, name, edit=None):
    """A build from a copy of the source, in which everything is chosen and compiled afresh."""
    source = tmp_path / name
    shutil.copytree(Path(featrace.__file__).parent, source / "featrace")
    shutil.copytree(WEB, source / "featrace/web")
    if edit:
        edit(source / "featrace")
    (source / "cache/featrace").mkdir(parents=True)
    for kept in ("packages", "brotli", *(["libraries"] if edit else [])):
        (source / "cache/featrace" / kept).symlink_to(cache_folder() / kept)
    environment = os.environ | {"XDG_CACHE_HOME": str(source / "cache")}
    command = [sys.executable, "-m", "featrace", "build", "site"]
    subprocess.run(command, cwd=source, env=environment, check=True)
    return files(source / "site")


def test_the_same_input_builds_the_same_bytes(built, tmp_path):
    assert build_copy(tmp_path, "again") == files(built)


def test_a_change_to_our_code_sends_only_our_code_again(built, tmp_path):
    def edit(package):
        with (package / "view/text/moves.py").open("a") as file:
            file.write("CHANGED = True\n")

    new = build_copy(tmp_path, "changed", edit).keys() - files(built).keys()
    assert [name.partition(".")[0] for name in new] == ["bundles/app"]


def test_the_single_file_and_the_first_download_keep_to_their_sizes(built):
    assert (built / "featrace-offline.html").stat().st_size <= 9.5e6
    first = [file for name in AT_START for file in built.glob(f"bundles/{name}.*")]
    assert sum(file.stat().st_size for file in (*first, built / "lab.html")) <= 5.2e6


def test_every_module_below_the_page_is_shipped_once_and_other_tabs_come_later():
    bundles = python_bundles()
    shipped = [path for files in bundles.values() for path in files]
    assert len(shipped) == len(set(shipped))
    package = Path(featrace.__file__).parent
    for layer in ("engine", "data", "analysis", "lessons", "lab", "view", "page"):
        for module in (package / layer).rglob("*.py"):
            assert f"featrace/{module.relative_to(package).as_posix()}c" in shipped
    later = ("featrace/engine/logistic/", "featrace/data/table/", "featrace/view/html/worksheet")
    assert [path for path in bundles["app"] if path.startswith(later)] == []


def test_the_notice_holds_every_change_to_the_runtime(built):
    notice = (built / "licences.txt").read_text("utf-8")
    for file, rewrites in (javascript_rewrites.REWRITTEN | python_rewrites.REWRITTEN).items():
        assert file in notice
        assert all(one.start in notice and one.new in notice for one in rewrites)
    for file, source in python_rewrites.REPLACED.items():
        assert file in notice
        assert source in notice
    assert Path(wasm_exports.__file__).read_text("utf-8").strip() in notice
    assert f"pyodide/tree/{downloads.PYODIDE.version}" in notice


def test_printing_has_the_prefixed_colour_rule(built):
    page = (built / "lab.html").read_text("utf-8")
    plain = re.findall(r"(?<!-)print-color-adjust", page)
    assert page.count("-webkit-print-color-adjust: exact; print-color-adjust") == len(plain) > 0


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--target y", "without --table"),
        ("--shuffle", "without --table"),
        ("--table {} --target z", "z"),
        ("--table {}", "--target"),
    ],
)
def test_a_table_that_cannot_be_raced_builds_nothing(options, cause, tmp_path, capsys):
    (tmp_path / "a.csv").write_text("x,y\n" + "".join(f"{n % 7},{n % 5}\n" for n in range(30)))
    words = [word.format(tmp_path / "a.csv") for word in options.split()]
    assert main(["build", str(tmp_path / "site"), *words]) == 2
    assert cause in capsys.readouterr().err
    assert not (tmp_path / "site").exists()


def test_every_form_carries_the_licences(built):
    for name in ("licences.txt", "featrace-offline.html"):
        text = (built / name).read_text("utf-8")
        for notice in (
            "Mozilla Public",
            "PYTHON SOFTWARE FOUNDATION",
            "Apache License",
            "NumPy Dev",
        ):
            assert notice in text
        assert (
            len(re.findall(r"^(htpy|markupsafe|openpyxl|charset-normalizer) \d", text, re.M)) >= 4
        )
    for name in ("index.html", "main.html"):
        assert 'rel="license" href="licences.txt"' in (built / name).read_text("utf-8")


def test_a_build_replaces_its_own_files_and_no_others(built, tmp_path):
    shutil.copytree(built, tmp_path, dirs_exist_ok=True)
    for name in ("app.000000000000.bin", "notes.txt"):
        (tmp_path / "bundles" / name).write_text("old")
    site.build(tmp_path)
    assert files(tmp_path).keys() - files(built).keys() == {"bundles/notes.txt"}
    for name in ("licences.txt", "index.html"):
        (tmp_path / name).write_text("<title>My course</title>")
        with pytest.raises(InputError, match=f"{name} is some other file"):
            site.build(tmp_path)
        assert "My course" in (tmp_path / name).read_text()


def test_without_node_the_build_says_so(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setenv("PATH", "")
    assert main(["build", str(tmp_path / "site")]) == 2
    assert "needs Node 20" in capsys.readouterr().err


def test_a_download_with_the_wrong_hash_is_not_used(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setattr(downloads, "run", lambda command, what, folder: (folder / "x.whl").touch())
    with pytest.raises(InputError, match="pinned hash"):
        downloads.archive(downloads.NUMPY)


@pytest.mark.parametrize("source", ["nothing", "twice twice end", "twice"])
def test_a_rewrite_that_no_longer_fits_fails_clearly(source):
    with pytest.raises(InputError, match="is to do its job"):
        rewritten(source, [Rewrite("do its job", "twice", "new", end="end")])


LINKS = """
const fs = require("node:fs"), read = (file) => new WebAssembly.Module(fs.readFileSync(file));
const [before, after, ...libraries] = process.argv.slice(1).map(read);
const names = (list) => list.map((one) => one.name);
console.log(JSON.stringify([[before], [after]].map(([one]) => names(WebAssembly.Module.exports(one)))
  .concat([libraries.flatMap((one) => names(WebAssembly.Module.imports(one)))])));
"""


def test_the_trimmed_interpreter_keeps_what_libraries_and_scripts_use(tmp_path):
    whole = downloads.unpacked(downloads.PYODIDE) / "pyodide.asm.wasm"
    libraries = sorted(downloads.unpacked(downloads.NUMPY).glob("numpy/random/*.so"))
    wasm, glue = wasm_exports.trimmed(
        whole.read_bytes(),
        whole.with_suffix(".mjs").read_text("utf-8"),
        [file.read_bytes() for file in libraries],
        "module._PyBytes_Repr()",
    )
    (fewer := tmp_path / "fewer.wasm").write_bytes(wasm)
    printed = subprocess.check_output(["node", "-e", LINKS, whole, fewer, *libraries])
    before, after, imported = map(set, json.loads(printed))
    assert before & imported <= after
    assert before & set(re.findall(r'wasmExports\["([^"]+)"\]', glue)) <= after
    assert "PyBytes_Repr" in after
    assert len(after) < len(before) / 4
