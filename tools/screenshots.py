"""`python -m tools.screenshots` makes the pictures in docs/images from a fresh build."""

import io
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image
from playwright.sync_api import Page, sync_playwright

from featrace import site
from tools import browsers

IMAGES = Path(__file__).parents[1] / "docs" / "images"
SCREEN = {"width": 1280, "height": 720}
# The link, and the element that shows that it is ready.
PICTURES = {
    "race": ("data=stand-in&step=2", "#course-crowd:not([data-stale])"),
    "models": ("data=stand-in&step=5&tab=models&mine=1.2", "#model-map"),
}
MOMENTS = (110, 220, 330, 600)  # milliseconds into a move
HOLD_AT = "at => document.getAnimations().forEach(one => { one.pause(); one.currentTime = at; })"


def film(page: Page) -> None:
    """A whole race. Its animations are stepped, so that a slow machine gives the same film."""
    frames, durations = [], []

    def shoot(milliseconds: int) -> None:
        picture = Image.open(io.BytesIO(page.screenshot())).resize(
            (960, 540), Image.Resampling.LANCZOS
        )
        frames.append(picture.convert("RGB"))
        durations.append(milliseconds)

    page.add_style_tag(content="html.featrace { --move: 600s ease-in-out; }")
    shoot(2000)
    while not page.locator("[data-winner]").count():
        page.evaluate("() => document.getElementById('next').click()")
        page.wait_for_timeout(1500)  # for the pictures, and at last the honest score
        for moment in MOMENTS:
            page.evaluate(HOLD_AT, 1000 * moment)
            shoot(110 if moment != MOMENTS[-1] else 1100)
        page.evaluate("() => document.getAnimations().forEach(one => one.finish())")
    durations[-1] = 5000
    palette = frames[-1].quantize(128)
    first, *rest = (one.quantize(palette=palette, dither=Image.Dither.NONE) for one in frames)
    first.save(IMAGES / "race.gif", save_all=True, append_images=rest, duration=durations, loop=0)


if __name__ == "__main__":
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        site.build(Path(folder))
        browser = browsers.launch(playwright)

        def visit(link: str, ready: str) -> Page:
            page = browser.new_page(viewport=SCREEN)
            page.goto(f"{(Path(folder) / 'featrace-offline.html').as_uri()}#{link}")
            # By then the first frame's pictures have given way to this race's.
            page.wait_for_selector("html[data-installed~=more]")
            page.wait_for_selector(f"main[data-ready] {ready}", state="attached")
            return page

        for name, (link, ready) in PICTURES.items():
            visit(link, ready).screenshot(path=IMAGES / f"{name}.png", animations="disabled")
        film(visit("data=stand-in", PICTURES["race"][1]))
