"""Many files as one: a line of JSON, [[path, size], ...], and then the files one after another."""

import json
from collections.abc import Mapping

from featrace.site.cache_and_programs import Files


def joined(files: Mapping[str, bytes]) -> bytes:
    paths = sorted(files)
    index = json.dumps([[path, len(files[path])] for path in paths], separators=(",", ":"))
    return b"".join([index.encode(), b"\n", *(files[path] for path in paths)])


def split(archive: bytes) -> Files:
    index, _, rest = archive.partition(b"\n")
    files, start = {}, 0
    for path, size in json.loads(index):
        files[path] = rest[start : start + size]
        start += size
    return files
