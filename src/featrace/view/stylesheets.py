"""The styles of results that are shown outside the page."""

from pathlib import Path

from featrace.web_files import WEB


def stylesheet(own: str) -> str:
    """The page's tables and charts, what stands in for the rest of the page, and one more file."""
    here = Path(__file__).parent
    files = here / "standalone.css", WEB / "figures.css", here / own
    return "".join(file.read_text("utf-8") for file in files)
