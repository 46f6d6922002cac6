"""A host for our site and its baselines, which gzips as a real one does and counts the bytes."""

import gzip
import json
import shutil
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread

from featrace import site
from featrace.site.downloads import NUMPY, PYODIDE, PYSCRIPT, Pin, archive, unpacked
from featrace.site.server import Handler, server

P5 = Pin("p5", "2.4.0", "7aab097ca6ef2b5d4359581e442fe5fa3cdef56a41b6fbb0a646cc067929bf1e", None)
STOCK = """<!doctype html><meta charset="utf-8">
<script type="module" src="pyscript/core.js"></script><main></main>
<script type="py" config='{config}'>
import numpy as np
from pyscript import document
main = document.querySelector("main")
main.textContent = str(np.linalg.qr(np.eye(3), mode="r").sum())
main.setAttribute("data-ready", "")
</script>"""
# The policy keeps p5.js from asking another host for anything.
SKETCH = """<!doctype html><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="connect-src 'self'">
<script src="p5.min.js"></script><script>
function setup() { createCanvas(400, 400); }
// A canvas is not a "contentful paint", so the sketch reports its own, just before it happens.
function draw() { background(220); window.reportPaint?.(performance.now()); }
</script><main></main>"""


class Zipping(Handler):
    protocol_version = "HTTP/1.1"  # browsers revalidate nothing over 1.0
    zipped = {}
    sent = []  # paths and sizes

    def do_GET(self):
        path = Path(self.translate_path(self.path))
        if not path.is_file():
            return self.send_error(404)
        if self.headers.get("If-None-Match"):
            self.send_response(304)
            return self.end_headers()
        packed = path.suffix in (".bin", ".whl")
        if path not in self.zipped:
            self.zipped[path] = path.read_bytes() if packed else gzip.compress(path.read_bytes(), 6)
        body = self.zipped[path]
        self.send_response(200)
        self.send_header("Content-Type", self.guess_type(path))
        self.send_header("Content-Length", str(len(body)))
        self.send_header("ETag", '"unchanged"')
        if not packed:
            self.send_header("Content-Encoding", "gzip")
        self.end_headers()
        Zipping.sent.append((self.path, len(body)))
        return self.wfile.write(body)


@contextmanager
def hosted():
    """The address of a folder with ours/, stock/ and p5/, and the folder."""
    with TemporaryDirectory() as name, server(Path(name), handler=Zipping) as listening:
        folder = Path(name)
        site.build(folder / "ours")
        _write_baselines(folder)
        Thread(target=listening.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{listening.server_port}/", folder
        listening.shutdown()


def _write_baselines(folder):
    shutil.copytree(unpacked(PYODIDE), folder / "stock/pyodide")
    shutil.copytree(unpacked(PYSCRIPT) / "dist", folder / "stock/pyscript")
    shutil.copy(archive(NUMPY), folder / "stock")
    config = {
        "interpreter": "./pyodide/pyodide.mjs",
        "packages": [f"./{archive(NUMPY).name}"],
        "packages_cache": "passthrough",
    }
    (folder / "stock/index.html").write_text(STOCK.format(config=json.dumps(config)))
    (folder / "p5").mkdir()
    shutil.copy(unpacked(P5) / "lib/p5.min.js", folder / "p5")
    (folder / "p5/en-US.json").write_text("{}")  # it waits for its messages before it draws
    (folder / "p5/index.html").write_text(SKETCH)
