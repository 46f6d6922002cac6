"""Write files whole or not at all, and find out beforehand whether they can be written."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile

from featrace.messages import InputError


def check_folder(folder: Path) -> None:
    """The folder is there or can be made, and takes new files. Nothing is left behind."""
    nearest = next(one for one in (folder, *folder.absolute().parents) if os.path.lexists(one))
    if not nearest.is_dir():
        raise InputError(f"{nearest} is not a folder. Name another place to write to.")
    try:
        TemporaryFile(dir=nearest).close()
    except OSError as error:
        raise InputError(f"Nothing can be written in {nearest}: {error.strerror}.") from None


def check_free(folder: Path, names: Iterable[str]) -> None:
    for name in names:
        if os.path.lexists(folder / name):
            raise InputError(f"{folder / name} exists already. Export to another folder.")


def check_report(path: Path) -> None:
    """An earlier report is replaced, but a slip must not cost a table."""
    if path.is_dir():
        raise InputError(f"{path} is a folder. Name a file, such as {path / 'report.html'}.")
    if path.exists() and path.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"{path} exists already, and is not an HTML file. Name another.")
    check_folder(path.parent)


def save(folder: Path, files: Mapping[str, Iterable[bytes]]) -> None:
    """No file has its name until all of them are written."""
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=folder, prefix=".featrace-") as drafts:
        for name, pieces in files.items():
            with Path(drafts, name).open("wb") as file:
                file.writelines(pieces)
        for name in files:
            Path(drafts, name).replace(folder / name)
