"""The HTML files: the first frame, drawn by the page's own view code, around the loader."""

import base64
import hashlib
import json
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

import htpy as h
from htpy import Node
from markupsafe import Markup

from featrace import messages
from featrace.lab import link
from featrace.lab.controller import Controller
from featrace.lab.state import State
from featrace.messages import _
from featrace.site.bundles import compile_catalogs
from featrace.site.downloads import PYODIDE, unpacked
from featrace.view.html import frame
from featrace.view.html.settings_menu import OFFLINE_FILE
from featrace.view.html.slots import html
from featrace.view.html.tabs import lesson
from featrace.web_files import WEB

NOTICES_FILE = "licences.txt"
START = """\
import gc
gc.disable()  # what the imports make stays for good, so no collection need ever visit it
try:
    from featrace.page.events import start
    gc.freeze()
    gc.enable()
    await start()
except Exception:
    import traceback, js
    js.featrace.crash(traceback.format_exc())
"""
ICON = (
    "data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 16 16' "
    "stroke-width='4'%3E%3Cpath d='M1 3h10' stroke='%230b5cad'/%3E%3Cpath d='M1 8h14' "
    "stroke='%23b03c0c'/%3E%3Cpath d='M1 13h7' stroke='%23086b4d'/%3E%3C/svg%3E"
)


def file_name(name: str, content: bytes) -> str:
    # Not .gz, which some hosts would unzip on the way.
    return f"bundles/{name}.{hashlib.sha256(content).hexdigest()[:12]}.bin"


def page(kind: str, bundles: Mapping[str, bytes], notices: str | None = None) -> str:
    """`kind` is "lab" or "embed". Given the notices, it is the single file, which holds all."""
    single_file = notices is not None
    script = _loader(kind, bundles, single_file)
    sheets = ["board.css", "page.css"]
    if kind == "lab":
        sheets += sorted(
            {file.name for file in WEB.glob("*.css")} - set(sheets),
            key=lambda name: (name != "lab.css", name),
        )
    style = "".join((WEB / name).read_text("utf-8") for name in sheets)
    # The single file also stands in for main.html where that cannot fetch.
    frames = _first_frames([kind, "embed"] if single_file else [kind], single_file)
    first = frames.pop((kind, "en"))
    return str(
        h.html(lang="en", class_=["featrace", {"embed": kind == "embed", "single": single_file}])[
            h.head[
                h.meta(charset="utf-8"),
                h.meta(http_equiv="Content-Security-Policy", content=_policy(script, single_file)),
                h.meta(name="viewport", content="width=device-width, initial-scale=1"),
                h.title["Feature Selection Race"],
                h.link(rel="icon", href=ICON),
                None if single_file else h.link(rel="license", href=NOTICES_FILE),
                h.style[Markup(style)],
                h.script[Markup(script)],
            ],
            h.body[
                first,
                (
                    h.template(id=f"{other}-{language}", lang=language)[markup]
                    for (other, language), markup in frames.items()
                ),
                notices and _inner_files(bundles, notices),
            ],
        ]
    )


def _first_frames(kinds: list[str], single_file: bool) -> dict[tuple[str, str], Markup]:
    frames = {}
    with TemporaryDirectory() as folder:
        compile_catalogs(Path(folder))
        try:
            for language in messages.LANGUAGES:
                messages.speak(language, Path(folder))
                for kind in kinds:
                    frames[kind, language] = _first_frame(kind, language, single_file)
        finally:
            messages.speak("en")
    return frames


def _first_frame(kind: str, language: str, single_file: bool) -> Markup:
    controller = Controller(embed=kind == "embed")
    controller.open(link.write(State(lang=language)))
    controller.finish_work()
    drawn = frame.draw(controller.scene)
    drawn.slots.update(lesson.slots(controller.scene))  # readable before Python has loaded
    app = drawn.skeletons["app"]
    main = h.main("#app", drawn.slots["app"].attributes, data_shape=app.shape)[app.draw()]
    credit = h.footer[
        _("After Dan McCreary's MicroSim of the same name."),
        " ",
        None if single_file else h.a(href=NOTICES_FILE)[_("Licences")],
    ]
    return html(h.div("#page")[main, credit if kind == "lab" else None, _loading()])


def _loading() -> Node:
    reasons = {
        "download": _(
            "Part of Python could not be loaded. Check the connection, or copy the file again."
        ),
        "old": _(
            "This browser is too old to run Python. Update it, or use a current Chrome, Edge, "
            "Firefox or Safari."
        ),
        "start": _("Python could not start. Close some other tabs to free memory, and try again."),
    }
    return [
        h.div("#loading", role="status")[
            h.span(".idle")[_("Loading Python…")],
            h.span(".queued")[_("Waiting for Python…")],
            h.progress("#loading-bar", max=1, value=0, aria_label=_("Loading Python…")),
        ],
        h.div("#failure", role="alert", hidden=True)[
            (h.p(data_reason=reason)[text] for reason, text in reasons.items()),
            h.p("#failure-detail"),
            h.button("#retry.primary")[_("Retry")],
        ],
        h.noscript[
            h.p(".note")[_("The race needs JavaScript, to load Python. Please turn it on.")]
        ],
    ]


def _inner_files(bundles: Mapping[str, bytes], notices: str) -> Node:
    return [
        h.aside(aria_label="Licences")[
            h.details(".licences", lang="en")[h.summary["Licences"], h.pre[notices]]
        ],
        (
            h.script(id=f"bundle-{name}", type="text/plain")[
                Markup(base64.b64encode(data).decode())
            ]
            for name, data in bundles.items()
        ),
    ]


def _loader(kind: str, bundles: Mapping[str, bytes], single_file: bool) -> str:
    lock = json.loads((unpacked(PYODIDE) / "pyodide-lock.json").read_text("utf-8"))
    opening = State()
    settings = {
        "page": kind,
        "singleFile": single_file,
        "offline": OFFLINE_FILE,
        "python": START,
        "opening": {
            key: None if getattr(opening, key) is None else option.write(getattr(opening, key))
            for key, option in link.OPTIONS.items()
            if key not in ("lang", "tab")  # the loader follows these two itself
        },
        "bundles": {
            name: {"file": file_name(name, data), "size": len(data)}
            for name, data in bundles.items()
        },
        "pyodide": {
            "indexURL": "./",
            "packageBaseUrl": "./",
            "lockFileContents": {"info": lock["info"], "packages": {}},
            "env": {"PYTHONPATH": "/app", "PYTHONOPTIMIZE": "2"},
        },
    }
    loader = (WEB / "loader.js").read_text("utf-8")
    return f'(() => {{\n"use strict";\nconst build = {json.dumps(settings)};\n{loader}}})();'


def _policy(script: str, single_file: bool) -> str:
    """No request can reach another host; from the single file, none can reach any host."""
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    rules = [
        "default-src 'none'",
        f"script-src 'sha256-{digest}' blob: 'unsafe-eval'",  # PyScript builds its hooks from text
        "connect-src " + ("data:" if single_file else "'self'"),
        "style-src 'unsafe-inline'",
        "img-src data:",
        "form-action 'none'",
        "base-uri 'none'",
    ]
    return "; ".join(rules)
