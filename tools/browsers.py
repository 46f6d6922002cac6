"""Find the browsers to test in, and install Chromium if there is none."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from playwright.sync_api import Browser, BrowserType, Playwright, sync_playwright

_NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")
# The layout tests measure text, so they need Arial or its twin.
_APT = "apt-get update && apt-get install -y --no-install-recommends chromium fonts-liberation"


def chromium(engine: BrowserType) -> str | None:
    candidates = [os.environ.get("CHROMIUM"), *map(shutil.which, _NAMES)]
    candidates.append(engine.executable_path)
    return next((path for path in candidates if path and Path(path).exists()), None)


def launch(playwright: Playwright) -> Browser:
    path = chromium(playwright.chromium)
    if path is None:
        raise RuntimeError("No Chromium was found. `python build.py test` installs one.")
    return playwright.chromium.launch(executable_path=path)


def ensure_chromium() -> str:
    download = [sys.executable, "-m", "playwright", "install", "chromium"]
    installers = [download]
    if shutil.which("apt-get") and os.geteuid() == 0:
        installers.insert(0, ["sh", "-c", _APT])  # it brings the system libraries too
    with sync_playwright() as playwright:
        while not (found := chromium(playwright.chromium)):
            if not installers:
                sys.exit(
                    "No Chromium was found, and none could be installed. Run one of:\n"
                    f"  {' '.join(download)}\n  sudo sh -c '{_APT}'"
                )
            subprocess.call(installers.pop(0))
    return found


def firefox() -> str | None:
    return shutil.which("firefox-esr") or shutil.which("firefox")


def webkit() -> str | None:
    """WebKitGTK's MiniBrowser, if its driver and a virtual screen are there too."""
    found = sorted(Path("/usr/lib").glob("*/webkit*gtk-*/MiniBrowser"))
    usable = found and shutil.which("WebKitWebDriver") and shutil.which("Xvfb")
    return str(found[0]) if usable else None
