"""The runtime's JavaScript, rewritten to load from blobs, with no storage and no plugins."""

from pathlib import Path

from featrace.site.downloads import PYODIDE, PYSCRIPT, unpacked
from featrace.site.rewrites import Rewrite, rewritten

_PYODIDE = [
    Rewrite(
        "stop Pyodide fetching the interpreter",
        'let{binary:t,response:n}=_(e+"pyodide.asm.wasm"),',
        "let ",
    ),
    Rewrite(
        "take the interpreter that the loader compiles while it downloads",
        "n?l=await WebAssembly.instantiateStreaming(n,s)",
        "l={module:await featrace.wasm};l.instance=await WebAssembly.instantiate(l.module,s);",
        end="(await t,s);",
    ),
    Rewrite(
        "report a failure to instantiate it",
        'console.warn("wasm instantiation failed!"),console.warn(l)',
        "featrace.crash(l)",
    ),
    Rewrite(
        "skip the zip of the standard library, whose files the loader installs",
        "function he(e){let t=j(e);",
        "function he(e){let t=new Uint8Array;",
    ),
]
_GLUE = [
    # Only blocking calls need it, and it crashes the tab when Chrome samples the stack, which its
    # heap profiler does in a random share of launches.
    Rewrite(
        "do without WebAssembly's stack switching (JSPI)",
        'canConstructWasm&&"Suspending"in WebAssembly',
        "false",
    ),
]
_PYSCRIPT = [
    Rewrite("accept a blob as the interpreter", r"/^(?:\.?\.?\/|[a-z0-9-]+:\/\/)/i", "/^blob:/"),
    Rewrite(
        "do without IndexedDB, which a sandboxed frame lacks",
        "l=new h(`${c}@${t}`)",
        "l=Object.assign(new Map,{sync(){},close(){}})",
    ),
    Rewrite("do without it for files too", "no=new y(eo)", "no=new Map"),
    Rewrite(
        "start in a page that has no address, such as a frame's srcdoc",
        'Gr=(e,t="./config.txt")',
        'Gr=(e,t="file:///config.txt")',
    ),
    Rewrite("leave out the plugins", "{codemirror:()=>Promise", "{}", end='-CwQ6kcjg.js")}'),
    Rewrite(
        "use the compiled `pyscript` package, not its source",
        '{pyscript:{"__init__.py":',
        "{}",
        end='return await workers[name]"}}',
    ),
]
# By package and file.
REWRITTEN = {
    "pyodide/pyodide.mjs": _PYODIDE,
    "pyodide/pyodide.asm.mjs": _GLUE,
    "@pyscript/core/dist/core-*.js": _PYSCRIPT,
}


def scripts() -> dict[str, bytes]:
    pyodide = unpacked(PYODIDE)
    (core,) = (unpacked(PYSCRIPT) / "dist").glob("core-*.js")
    return {
        "pyodide": _module(pyodide / "pyodide.mjs", _PYODIDE),
        "glue": _module(pyodide / "pyodide.asm.mjs", _GLUE),
        "pyscript": _module(core, _PYSCRIPT),
    }


def _module(file: Path, rewrites: list[Rewrite]) -> bytes:
    source = rewritten(file.read_text("utf-8"), rewrites)
    return source.partition("\n//# sourceMappingURL=")[0].encode()
