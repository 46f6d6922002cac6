"""Fill in web/index.html, the shell of every page."""

import base64
import hashlib
import re
from collections.abc import Mapping
from html import unescape

from featrace.messages import InputError
from featrace.web_files import WEB

_STYLESHEET = re.compile(r'<link rel="stylesheet" href="([^"]+)">')
_SCRIPT = re.compile(r'<script src="([^"]+)"></script>')
_SENTENCE = re.compile(r"<[^<>]* data-say\b[^<>]*>([^<]+)<")
_PART = re.compile(
    rf"{_STYLESHEET.pattern}|(?:{_SCRIPT.pattern}\s*)+|<!--.*?-->|<main .*?</main>|<html .*?>",
    re.DOTALL,
)


def sentences() -> list[str]:
    """The shell's own text, which is translated like that of the source."""
    return [" ".join(unescape(text).split()) for text in _SENTENCE.findall(_read("index.html"))]


def other_stylesheets() -> str:
    """Those that the shell does not name: lab.css, and then the rest, which may build on it."""
    names = {file.name for file in WEB.glob("*.css")} - set(
        _STYLESHEET.findall(_read("index.html"))
    )
    return "".join(map(_style, sorted(names, key=lambda name: (name != "lab.css", name))))


def script_hash() -> str:
    return "sha256-" + base64.b64encode(hashlib.sha256(_script().encode()).digest()).decode()


def filled(classes: str, main: str, places: Mapping[str, str]) -> str:
    """The shell with these classes on its root, this `main`, and its "build:" comments filled."""
    shell = _read("index.html")
    for place in places:
        if f"<!-- build: {place} -->" not in shell:
            raise InputError(f"web/index.html has lost its comment <!-- build: {place} -->.")

    def fill(found: re.Match[str]) -> str:
        part = found[0]
        if part.startswith("<link"):
            return _style(found[1])
        if part.startswith("<script"):
            return f"<script>{_script()}</script>"
        if part.startswith("<html"):
            return part.replace('class="', f'class="{classes} ')
        if part.startswith("<main"):
            return main
        return places.get(part.removeprefix("<!-- build: ").removesuffix(" -->"), "")

    return _PART.sub(fill, shell)


def _script() -> str:
    scripts = "".join(map(_read, _SCRIPT.findall(_read("index.html"))))
    return f'(() => {{\n"use strict";\n{scripts}}})();'


def _style(name: str) -> str:
    # Chrome before 136 knows only the prefixed name.
    rules = re.sub(r"(?<!-)print-color-adjust: *\w+", r"-webkit-\g<0>; \g<0>", _read(name))
    return f"<style>{rules}</style>"


def _read(name: str) -> str:
    return (WEB / name).read_text("utf-8")
