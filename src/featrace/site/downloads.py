"""The pinned parts of the runtime, fetched with npm and pip and cached outside the checkout."""

import hashlib
import sys
import tarfile
import zipfile
from pathlib import Path
from typing import NamedTuple

from featrace.messages import InputError
from featrace.site.cache_and_programs import cache_folder, program, publish, run, scratch

WASM = "pyemscripten_2026_0_wasm32"


class Pin(NamedTuple):
    name: str
    version: str
    sha256: str
    platform: str | None = WASM  # of a wheel; None for an npm package


# From 314.0.8 Pyodide uses wasm-gc on iOS too, and iOS 18 hangs or crashes on that.
PYODIDE = Pin(
    "pyodide", "314.0.7", "66b7949e5a0cba2250b586d7e368bf12fb482800748d182c4618254b685ffaa0", None
)
BROTLI = Pin(
    "brotli-dec-wasm",
    "2.3.2",
    "5006ea904407e2f44ad6616100de196c39af591b772f764ba66fdd720b5d2ab5",
    None,
)
PYSCRIPT = Pin(
    "@pyscript/core",
    "0.7.31",
    "b2ca1a0c0956aebd990a7c8524cca1eb061444a8319a7264d2f31ef30bea276a",
    None,
)
NUMPY = Pin("numpy", "2.6.0", "25d2d483a1f15de63ea4a840f2ba0995bcf6e752a51394d67d3460632022a7fc")
# Of these, only the Python files are shipped.
PURE_WHEELS = (
    Pin("htpy", "26.5.1", "148566db9d720c897baa5832e2a496954ce317ab06ef49a103b44f8a15322c3b"),
    Pin(
        "markupsafe",
        "3.0.4",
        "a8e9f292fcda89b324f2f5c91d13f1424a153e40fc2756f38ee23b15835ff300",
        "manylinux2014_x86_64",
    ),
    Pin(
        "charset-normalizer",
        "3.5.3",
        "96e268b0cbda016ac519513294fcd17032264085b600abaac58b93049477e132",
        "any",
    ),
    Pin("openpyxl", "3.1.5", "5282c12b107bffeef825f4617dc029afaf41d0ea60823bbb665ef3079dc79de2"),
    Pin("et-xmlfile", "2.0.0", "7a91720bc756843502c3b7504c77b8fe44217c85c537d85037f0f536151b2caa"),
)


def archive(pin: Pin) -> Path:
    """The package's file, checked against its hash."""
    folder = cache_folder() / "downloads" / pin.sha256[:16]
    if not folder.exists():
        print(f"Fetching {pin.name} {pin.version}", file=sys.stderr)
        with scratch() as work:
            run(_fetch_command(pin), f"fetch {pin.name} {pin.version}", Path(work))
            (file,) = Path(work).iterdir()
            if hashlib.sha256(file.read_bytes()).hexdigest() != pin.sha256:
                raise InputError(f"{file.name} does not have its pinned hash, so it is not used.")
            publish(Path(work), folder)
    return next(folder.iterdir())


def unpacked(pin: Pin) -> Path:
    """A folder with the package's files."""
    folder = cache_folder() / "packages" / pin.sha256[:16]
    if not folder.exists():
        with scratch() as work:
            if pin.platform:
                with zipfile.ZipFile(archive(pin)) as wheel:
                    wheel.extractall(work)
            else:
                with tarfile.open(archive(pin)) as package:
                    package.extraction_filter = getattr(tarfile, "data_filter", None)
                    package.extractall(work)
            publish(Path(work) if pin.platform else Path(work) / "package", folder)
    return folder


def _fetch_command(pin: Pin) -> list[str]:
    if pin.platform is None:
        return [program("npm"), "pack", "--silent", f"{pin.name}@{pin.version}"]
    target = ["--only-binary=:all:", "--python-version", "3.14", "--platform", pin.platform]
    return [
        sys.executable,
        "-m",
        "pip",
        "download",
        "--no-deps",
        *target,
        f"{pin.name}=={pin.version}",
    ]
