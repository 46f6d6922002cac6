"""Where the page's shell, stylesheets and scripts are, and what the built pages are called."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
_IN_CHECKOUT = _PACKAGE.parents[1] / "web"
# A wheel has them inside the package. So has the page, but only once a later bundle has arrived.
WEB = _IN_CHECKOUT if (_IN_CHECKOUT / "loader.js").is_file() else _PACKAGE / "web"

# MkDocs drops an index.html, so links lead to the copy of it that is named here.
LAB_FILE, EMBED_FILE, OFFLINE_FILE = "lab.html", "main.html", "featrace-offline.html"
