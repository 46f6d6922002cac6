"""`python -m tools.screenshots` takes the pictures in docs/images from a fresh build."""

from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

from featrace import site
from tools import browsers

IMAGES = Path(__file__).parents[1] / "docs" / "images"
# The link, and the element that the picture ends with.
PICTURES = {
    "race": ("data=stand-in&step=5", "[data-winner]"),
    "models": ("data=stand-in&step=5&tab=models&mine=1.2", "[aria-label=Standings]"),
}

if __name__ == "__main__":
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        site.build(Path(folder))
        browser = browsers.launch(playwright)
        for name, (link, last) in PICTURES.items():
            page = browser.new_page(viewport={"width": 900, "height": 1200})
            page.goto(f"{(Path(folder) / 'featrace-offline.html').as_uri()}#{link}")
            box = page.wait_for_selector(last).bounding_box()
            clip = {"x": 0, "y": 0, "width": 886, "height": box["y"] + box["height"] + 8}
            page.screenshot(path=IMAGES / f"{name}.png", clip=clip)
