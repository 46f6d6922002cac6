from contextlib import ExitStack, contextmanager
from threading import Thread

import pytest
from playwright.sync_api import expect, sync_playwright

from featrace.site.server import Handler, server
from tools import browsers

expect.set_options(timeout=30_000)


@contextmanager
def serving(folder, handler=Handler):
    with server(folder, handler=handler) as listening:
        Thread(target=listening.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{listening.server_port}/"
        listening.shutdown()


@pytest.fixture
def serve():
    with ExitStack() as stack:
        yield lambda *arguments: stack.enter_context(serving(*arguments))


@pytest.fixture(scope="session")
def address(built):
    with serving(built.parents[1]) as root:
        yield root + "some%20course/race/"


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        yield browsers.launch(playwright)


@pytest.fixture
def new_page(browser):
    """Blank pages. The test fails if one logs an error, or asks another host for anything."""
    contexts, faults = [], []

    def new_page(width=1000, height=712, *, faultless=True, **options):
        contexts.append(browser.new_context(viewport={"width": width, "height": height}, **options))
        page = contexts[-1].new_page()
        page.set_default_timeout(60_000)
        ours = ("http://127.0.0.1:", "http://localhost:", "file:", "blob:", "data:")
        if faultless:
            page.on(
                "console",
                lambda line: line.type in ("error", "warning") and faults.append(line.text),
            )
            page.on("pageerror", lambda error: faults.append(str(error)))
            page.on("request", lambda asked: asked.url.startswith(ours) or faults.append(asked.url))
        return page

    yield new_page
    for context in contexts:
        context.close()
    assert faults == [], "\n".join(faults)


@pytest.fixture
def visit(new_page, address):
    """A page in which Python is running."""

    def visit(path="index.html", *size, **options):
        page = new_page(*size, **options)
        page.goto(path if "://" in path else address + path)
        page.wait_for_selector("main[data-ready]")
        # With all our code there, a control has had its effect as soon as it is used.
        page.wait_for_selector("html.embed, html[data-installed~=more][data-installed~=libraries]")
        return page

    return visit
