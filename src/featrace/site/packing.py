"""Compress bundles with brotli, by Node, and pack the decoder that the page needs for them."""

import gzip
import sys
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from featrace.site import archive
from featrace.site.cache_and_programs import cached, program, run
from featrace.site.downloads import BROTLI, unpacked

_COMPRESS = """
const fs = require("node:fs"), { brotliCompressSync, constants } = require("node:zlib");
const content = fs.readFileSync("content");
// The decoder clears a whole window for each bundle, so none is larger than it has use for.
const window = Math.min(22, Math.ceil(Math.log2(content.length + 16)));
const params = { [constants.BROTLI_PARAM_QUALITY]: 11, [constants.BROTLI_PARAM_LGWIN]: window };
fs.writeFileSync("packed", brotliCompressSync(content, { params }));
"""
_SLOW_BYTES = 3_000_000


def packed(contents: Mapping[str, bytes]) -> dict[str, bytes]:
    """The bundles, compressed, after one more that is named "decoder"."""
    largest_first = sorted(contents, key=lambda name: -len(contents[name]))
    with ThreadPoolExecutor(4) as pool:
        work = {name: pool.submit(_compressed, name, contents[name]) for name in largest_first}
    return {"decoder": _decoder()} | {name: work[name].result() for name in contents}


def _compressed(name: str, content: bytes) -> bytes:
    def compress(work: Path) -> bytes:
        if len(content) > _SLOW_BYTES:
            print(f"Compressing {name}, which is done once and can take a minute", file=sys.stderr)
        run([program("node"), "compress.cjs"], f"compress {name}", work)
        return (work / "packed").read_bytes()

    return cached("brotli", {"content": content, "compress.cjs": _COMPRESS.encode()}, compress)


def _decoder() -> bytes:
    folder = unpacked(BROTLI) / "pkg"
    files = {"script": "brotli_dec_wasm.js", "wasm": "brotli_dec_wasm_bg.wasm"}
    joined = archive.joined({name: (folder / file).read_bytes() for name, file in files.items()})
    return gzip.compress(joined, 9, mtime=0)
