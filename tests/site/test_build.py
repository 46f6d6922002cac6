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
from featrace.site import downloads
from featrace.site.rewrites import Rewrite, rewritten
from featrace.web_files import WEB


def files(folder):
    return {
        f.relative_to(folder).as_posix(): f.read_bytes() for f in folder.rglob("*") if f.is_file()
    }


def build_copy(tmp_path, name, edit=None):
    """A build from a copy of the source, with no packed bundles to reuse."""
    source = tmp_path / name
    shutil.copytree(Path(featrace.__file__).parent, source / "featrace")
    shutil.copytree(WEB, source / "featrace/web")
    if edit:
        edit(source / "featrace")
    code = (
        "from featrace import site; from pathlib import Path; import sys;"
        "sys.modules['featrace.site.bundles'].cache_folder = Path.cwd; site.build(Path('site'))"
    )
    subprocess.run([sys.executable, "-c", code], cwd=source, check=True)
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
    assert (built / "featrace-offline.html").stat().st_size <= 13e6
    first = [
        f for f in built.glob("bundles/*") if not f.name.startswith(("tables", "sheets", "es"))
    ]
    assert sum(file.stat().st_size for file in (*first, built / "index.html")) <= 7.1e6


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
    (tmp_path / "index.html").write_text("<title>My course</title>")
    with pytest.raises(InputError, match="some other page"):
        site.build(tmp_path)
    assert "My course" in (tmp_path / "index.html").read_text()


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
