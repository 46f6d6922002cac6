"""The HTML files: the shell, filled in as the lab, the embed or the single file."""

import base64
import hashlib
import json
from collections.abc import Mapping

import htpy as h
from htpy import Node
from markupsafe import Markup

from featrace.lab.carried_tables import NO_TABLES
from featrace.messages import _
from featrace.site import shell
from featrace.site.bundles import AT_START
from featrace.site.downloads import PYODIDE, unpacked
from featrace.site.first_frame import each_language, first_frame, opening_link
from featrace.view.html.slots import html
from featrace.web_files import EMBED_FILE, LAB_FILE, OFFLINE_FILE

START = """\
import gc
try:
    from featrace.page.bundles import patiently
    from featrace.page.events import start
    gc.freeze()
    gc.enable()
    await patiently(start)
except Exception:
    import traceback, js
    js.featrace.crash(traceback.format_exc())
"""


def file_name(name: str, content: bytes) -> str:
    # Not .br or .gz, which some hosts would unpack on the way.
    return f"bundles/{name}.{hashlib.sha256(content).hexdigest()[:12]}.bin"


def pages(bundles: Mapping[str, bytes], notices: str, built_in: str) -> dict[str, str]:
    """Each HTML file, by name."""
    tables = {"lab": built_in, "embed": NO_TABLES}
    frames: dict[tuple[str, str], Markup] = {}
    sentences = {}
    for language in each_language():
        frames |= {(kind, language): first_frame(kind, language, tables[kind]) for kind in tables}
        sentences[language] = {english: _(english) for english in shell.sentences()}
    del sentences["en"]
    settings = _settings(bundles) | {"sentences": sentences}

    def page(kind: str, *, single_file: bool = False) -> str:
        # The single file also stands in for the embed where that cannot fetch.
        others = (
            h.template(id=f"{other}-{language}", lang=language)[markup]
            for (other, language), markup in frames.items()
            if (other == kind or single_file) and (other, language) != (kind, "en")
        )
        own_settings = json.dumps(settings | {"page": kind, "singleFile": single_file})
        places: dict[str, Node] = {
            "content security policy": _policy(single_file),
            "the other stylesheets, except in the embed": (
                Markup(shell.other_stylesheets()) if kind == "lab" else None
            ),
            "settings for the scripts": _data("build", own_settings.replace("<", r"\u003c")),
            "the first frame in other languages": others,
            "built-in tables": _data("built-in", tables[kind]),
            "licences and bundles, in the single file": (
                _inner_files(bundles, notices) if single_file else None
            ),
        }
        filling = {place: html(node) for place, node in places.items()}
        return shell.filled("single" if single_file else kind, frames[kind, "en"], filling)

    lab = page("lab")
    offline = page("lab", single_file=True)
    return {"index.html": lab, LAB_FILE: lab, EMBED_FILE: page("embed"), OFFLINE_FILE: offline}


def _data(name: str, text: str, kind: str = "application/json") -> Node:
    """An element that no browser runs or shows. Its text must have no "<"."""
    return h.script(id=name, type=kind)[Markup(text)]


def _inner_files(bundles: Mapping[str, bytes], notices: str) -> Node:
    return [
        h.aside(aria_labelledby="licences")[
            h.details(".licences")[
                h.summary("#licences", data_say=True)["Licences"], h.pre(lang="en")[notices]
            ]
        ],
        (
            _data(f"bundle-{name}", base64.b64encode(content).decode(), "text/plain")
            for name, content in bundles.items()
        ),
    ]


def _settings(bundles: Mapping[str, bytes]) -> dict[str, object]:
    lock = json.loads((unpacked(PYODIDE) / "pyodide-lock.json").read_text("utf-8"))
    return {
        "offline": OFFLINE_FILE,
        "python": START,
        "opening": opening_link(),
        "start": AT_START,
        "bundles": {
            name: {"file": file_name(name, content), "size": len(content)}
            for name, content in bundles.items()
        },
        "pyodide": {
            # Nothing is fetched from these. They are whole, for a page that has no address.
            "indexURL": "file:///",
            "packageBaseUrl": "file:///",
            "lockFileContents": {"info": lock["info"], "packages": {}},
            "env": {"PYTHONPATH": "/app", "PYTHONOPTIMIZE": "2"},
        },
    }


def _policy(single_file: bool) -> Node:
    """No request can reach another host; from the single file, none can reach any host."""
    rules = [
        "default-src 'none'",
        # PyScript builds its hooks from text.
        f"script-src '{shell.script_hash()}' blob: 'unsafe-eval'",
        "connect-src " + ("data:" if single_file else "'self'"),
        "style-src 'unsafe-inline'",
        "img-src data:",
        "form-action 'none'",
        "base-uri 'none'",
    ]
    return h.meta(http_equiv="Content-Security-Policy", content="; ".join(rules))
