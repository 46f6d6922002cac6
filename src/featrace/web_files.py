"""Where the page's shell, stylesheets and scripts are, and what the built pages are called."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
# A wheel has them inside the package, and a checkout at its top.
WEB = _PACKAGE / "web" if (_PACKAGE / "web").is_dir() else _PACKAGE.parents[1] / "web"

# MkDocs drops an index.html, so links lead to the copy of it that is named here.
LAB_FILE, EMBED_FILE, OFFLINE_FILE = "lab.html", "main.html", "featrace-offline.html"
