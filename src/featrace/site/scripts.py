"""The runtime's JavaScript, rewritten to load from blobs, with no storage and no plugins."""

from featrace.site.downloads import PYODIDE, PYSCRIPT, unpacked
from featrace.words import InputError

# Each rewrite: its purpose, the text that it starts with, the text that it ends with, the new text.
Rewrite = tuple[str, str, str, str]

_PYODIDE: list[Rewrite] = [
    (
        "take the interpreter that the loader compiles while it downloads",
        'let{binary:t,response:n}=_(e+"pyodide.asm.wasm"),',
        "",
        "let ",
    ),
    (
        "instantiate that interpreter",
        "n?l=await WebAssembly.instantiateStreaming(n,s)",
        "(await t,s);",
        "l={module:await featrace.wasm};l.instance=await WebAssembly.instantiate(l.module,s);",
    ),
    (
        "report a failure to instantiate it",
        'console.warn("wasm instantiation failed!"),console.warn(l)',
        "",
        "featrace.crash(l)",
    ),
    (
        "skip the zip of the standard library, whose files the loader installs",
        "function he(e){let t=j(e);",
        "",
        "function he(e){let t=new Uint8Array;",
    ),
]
_PYSCRIPT: list[Rewrite] = [
    (
        "accept a blob as the interpreter",
        r"/^(?:\.?\.?\/|[a-z0-9-]+:\/\/)/i",
        "",
        "/^blob:/",
    ),
    (
        "do without IndexedDB, which a sandboxed frame lacks",
        "l=new h(`${c}@${t}`)",
        "",
        "l=Object.assign(new Map,{sync(){},close(){}})",
    ),
    ("leave out the plugins", "{codemirror:()=>Promise", 'py-terminal-CwQ6kcjg.js")}', "{}"),
    (
        "use the compiled `pyscript` package, not its source",
        '{pyscript:{"__init__.py":',
        'return await workers[name]"}}',
        "{}",
    ),
    ("keep the console quiet", 'console.debug("[pyscript/main] PyScript Ready")', "", "void 0"),
]


def scripts() -> dict[str, bytes]:
    pyodide = unpacked(PYODIDE)
    (core,) = (unpacked(PYSCRIPT) / "dist").glob("core-*.js")
    return {
        "pyodide": rewritten((pyodide / "pyodide.mjs").read_text("utf-8"), _PYODIDE),
        "glue": (pyodide / "pyodide.asm.mjs").read_bytes(),
        "pyscript": rewritten(core.read_text("utf-8"), _PYSCRIPT),
    }


def rewritten(source: str, rewrites: list[Rewrite]) -> bytes:
    for purpose, start, end, new in rewrites:
        before, _, rest = source.partition(start)
        if source.count(start) != 1 or end not in rest:
            raise InputError(
                f"This version of the runtime no longer fits the rewrite that is to {purpose}. "
                f"Update it in {__name__}."
            )
        source = before + new + rest[rest.index(end) + len(end) :]
    return source.partition("//# sourceMappingURL=")[0].encode()
