"""What a build uses of the computer that it runs on: a cache folder, and other programs."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from featrace.messages import InputError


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
    """Move a finished folder into the cache in one step, so that none is ever half there."""
    folder.parent.mkdir(exist_ok=True)
    try:
        finished.rename(folder)
    except OSError:
        if not folder.exists():  # otherwise another build got there first
            raise
