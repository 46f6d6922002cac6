"""Take from the interpreter the exports that nothing in the page uses.

It offers thousands of C functions to any extension, and starting it wraps and links each one.
"""

import io
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator

_IMPORTS, _EXPORTS = 2, 7  # kinds of section
_HEADER_BYTES = 8
# How the glue takes an export: its own name for it, and then the export's.
_TAKEN = re.compile(r'([\w$]+)=Module\["\1"\]=wasmExports\["([^"]+)"\](?:\.value)?;')
_WORD = re.compile(r"[\w$]+")


def trimmed(wasm: bytes, glue: str, libraries: Iterable[bytes], scripts: str) -> tuple[bytes, str]:
    """The interpreter and its glue, without what no library imports and no script names."""
    imported = {name for module in (wasm, *libraries) for name in _imports(module)}
    mentions = Counter(_WORD.findall(_TAKEN.sub("", glue) + " " + scripts))
    variables = {export: variable for variable, export in _TAKEN.findall(glue)}

    def is_used(export: str) -> bool:
        # One mention of a variable is only its declaration.
        return export in imported or export in mentions or mentions[variables.get(export, "")] > 1

    unused = {variable for export, variable in variables.items() if not is_used(export)}
    glue = _TAKEN.sub(lambda taken: "" if taken[1] in unused else taken[0], glue)
    glue = re.sub(r",([\w$]+)", lambda declared: "" if declared[1] in unused else declared[0], glue)
    sections = (
        (kind, _exports(content, is_used) if kind == _EXPORTS else content)
        for kind, content in _sections(wasm)
    )
    packed = (bytes([kind]) + _written(len(content)) + content for kind, content in sections)
    return wasm[:_HEADER_BYTES] + b"".join(packed), glue


def _sections(module: bytes) -> Iterator[tuple[int, bytes]]:
    stream = io.BytesIO(module[_HEADER_BYTES:])
    while kind := stream.read(1):
        yield kind[0], _sized(stream)


def _imports(module: bytes) -> Iterator[str]:
    stream = io.BytesIO(dict(_sections(module))[_IMPORTS])
    for _ in range(_number(stream)):
        _source, name, kind = _sized(stream), _sized(stream), _number(stream)
        yield name.decode()
        # Each kind is described by a few numbers. A table and a memory then have limits.
        last = [_number(stream) for _ in range((1, 2, 1, 2, 2)[kind])][-1]
        for _ in range(1 + (last & 1) if kind in (1, 2) else 0):
            _number(stream)


def _exports(section: bytes, is_used: Callable[[str], bool]) -> bytes:
    stream, kept = io.BytesIO(section), []
    for _ in range(_number(stream)):
        start = stream.tell()
        name, _kind, _index = _sized(stream), _number(stream), _number(stream)
        if is_used(name.decode()):
            kept.append(section[start : stream.tell()])
    return _written(len(kept)) + b"".join(kept)


def _sized(stream: io.BytesIO) -> bytes:
    return stream.read(_number(stream))


def _number(stream: io.BytesIO) -> int:
    """WebAssembly writes a number seven bits at a time, the lowest first."""
    (byte,) = stream.read(1)
    return byte if byte < 128 else byte - 128 + 128 * _number(stream)


def _written(number: int) -> bytes:
    return (
        bytes([number]) if number < 128 else bytes([128 + number % 128]) + _written(number // 128)
    )
