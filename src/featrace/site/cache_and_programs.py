"""What a build uses of the computer that it runs on: a cache folder, and other programs."""

import hashlib
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path

from featrace.messages import InputError

Files = dict[str, bytes]  # by path, with forward slashes
KEPT = 40  # results of each kind; those used longest ago go first


def cache_folder() -> Path:
    home = os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA")
    folder = Path(home or Path.home() / ".cache") / "featrace"
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def program(name: str) -> str:
    found = shutil.which(name)
    if found is None:
        raise InputError(
            f"Building the site needs Node 20 or later, and `{name}` was not found. "
            "Install Node from nodejs.org or your package manager, and run this again."
        )
    return found


def run(command: list[str], what: str, folder: Path | None = None) -> str:
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    if done.returncode:
        print(done.stderr[-3000:], file=sys.stderr)
        raise InputError(f"Could not {what}; the cause is above.")
    return done.stdout


def scratch() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(dir=cache_folder(), ignore_cleanup_errors=True)


def publish(finished: Path, folder: Path) -> None:
    """Move a file or folder into the cache in one step, so that none is ever half there."""
    folder.parent.mkdir(exist_ok=True)
    try:
        finished.rename(folder)
    except OSError:
        if not folder.exists():  # otherwise another build got there first
            raise


def cached(kind: str, inputs: Mapping[str, bytes], make: Callable[[Path], bytes]) -> bytes:
    """What `make` returns when run in a folder that holds `inputs`, which alone must decide it."""
    digest = hashlib.sha256()
    for path, content in sorted(inputs.items()):
        digest.update(f"{path} {len(content)} ".encode() + content)
    file = cache_folder() / kind / digest.hexdigest()[:24]
    if not file.exists():
        with scratch() as work:
            write_files(Path(work), inputs)
            (made := Path(work) / "made").write_bytes(make(Path(work)))
            publish(made, file)
        with suppress(FileNotFoundError):  # another build may be pruning too
            for old in sorted(file.parent.iterdir(), key=lambda one: one.stat().st_mtime)[:-KEPT]:
                old.unlink()
    file.touch()
    return file.read_bytes()


def write_files(folder: Path, files: Mapping[str, bytes]) -> None:
    for path, content in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(content)


def read_files(folder: Path) -> Files:
    return {
        file.relative_to(folder).as_posix(): file.read_bytes()
        for file in sorted(folder.rglob("*"))
        if file.is_file() and "__pycache__" not in file.parts
    }
