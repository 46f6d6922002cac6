"""The hosts that schools use, each played by a small server of our own."""

import shutil
import subprocess
import sys
from html import escape

import pytest
from playwright.sync_api import expect

from featrace.cli import main
from featrace.site.server import Handler
from tests.browser.driving import button, chip, finish, fragment, tab

IPAD = (
    "Mozilla/5.0 (iPad; CPU OS 18_3 like Mac OS X) AppleWebKit/605.1.15 Version/18.3 Safari/604.1"
)
# iPadOS usually says that it is a Mac, with a touch screen.
DESKTOP_IPAD = """Object.defineProperties(Navigator.prototype,
  {platform: {get: () => "MacIntel"}, maxTouchPoints: {get: () => 5}})"""
# Pyodide's uses of wasm-gc are two tiny modules. The first thing in each is its list of types.
WATCH_SMALL_MODULES = """window.wasmGC = 0;
const note = (source) => {
  const bytes = new Uint8Array(source.buffer || source), has = (text) => new TextDecoder().decode(bytes).includes(text);
  if (bytes.length < 2000 && (has("JsvError_Check") || has("trampoline_call"))) wasmGC++;
};
const compile = WebAssembly.compile;
WebAssembly.compile = (source) => (note(source), compile(source));
WebAssembly.Module = new Proxy(WebAssembly.Module, {construct: (real, [source]) => (note(source), new real(source))});"""
TABLE = "hours,sleep,</script><b>,mark\n" + "".join(
    f"{n % 9},{n * 7 % 5},{n * n % 11},{3 * (n % 9) + n * 5 % 7}\n" for n in range(60)
)


def framed(new_page, url, **options):
    page = new_page(**options)
    page.goto(url)
    frame = page.frame_locator("iframe")
    expect(frame.locator("main[data-ready]")).to_be_attached(timeout=90_000)
    return frame


@pytest.mark.parametrize("name", ["lab.html", "main.html"])
def test_a_platform_that_redirects_files_elsewhere_gets_the_single_file(
    name, new_page, serve, built
):
    asked = []

    class Storage(Handler):
        def do_GET(self):
            asked.append(self.path)
            super().do_GET()

    storage = serve(built, Storage)

    class Platform(Handler):
        def do_GET(self):
            if ".html" in self.path:
                return super().do_GET()
            self.send_response(302)
            self.send_header("Location", storage + self.path[1:])
            return self.end_headers()

    page = new_page(faultless=False)
    page.goto(f"{serve(built, Platform)}{name}#data=pair")
    page.wait_for_selector("main[data-ready]")
    expect(chip(page, "forward", "sales")).to_be_visible()
    assert page.get_by_role("tab").count() == (5 if name == "lab.html" else 0)
    assert [path for path in asked if "bundles" in path] == []


def test_under_mkdocs_the_embed_leads_to_the_lab(new_page, serve, built, tmp_path):
    shutil.copytree(built, tmp_path / "docs/sims/race", ignore=shutil.ignore_patterns("index.html"))
    (tmp_path / "docs/index.md").write_text("# Course")
    (tmp_path / "docs/sims/race/index.md").write_text(
        '<iframe src="main.html#data=pair" height="712" width="100%"></iframe>\n\n[Lab](lab.html)'
    )
    (tmp_path / "theme").mkdir()
    (tmp_path / "theme/main.html").write_text("{{ page.content }}")  # one that fetches nothing
    (tmp_path / "mkdocs.yml").write_text(
        "site_name: Course\ntheme: {name: null, custom_dir: theme}"
    )
    subprocess.run([sys.executable, "-m", "mkdocs", "build", "--strict"], cwd=tmp_path, check=True)
    frame = framed(new_page, serve(tmp_path / "site") + "sims/race/", faultless=False)
    with frame.owner.page.context.expect_page() as opened:
        frame.locator("#full-lab").click()
    expect(opened.value.get_by_role("tab", name="Your data")).to_be_visible()
    expect(chip(opened.value, "forward", "sales")).to_be_visible(timeout=90_000)


def test_after_a_redeploy_an_open_tab_says_so_and_keeps_its_table(new_page, serve, built, tmp_path):
    shutil.copytree(built, tmp_path, dirs_exist_ok=True)
    page = new_page(faultless=False)
    page.goto(serve(tmp_path) + "lab.html#tab=data")
    page.set_input_files("#file", {"name": "a.csv", "mimeType": "", "buffer": TABLE.encode()})
    expect(page.locator("#data")).to_have_value("own")
    tab(page, "Race")
    expect(chip(page, "forward", "hours")).to_be_visible()
    (old,) = tmp_path.glob("bundles/es.*")
    new = old.rename(old.with_name("es.000000000000.bin"))
    (tmp_path / "lab.html").write_text((built / "lab.html").read_text().replace(old.name, new.name))

    button(page, "Settings").click()
    page.get_by_label("Language").select_option("es")
    expect(page.get_by_text("There is a new version")).to_be_visible()
    with page.context.expect_page() as opened:
        page.get_by_role("link", name="Open it in a new tab").click()
    opened.value.close()
    expect(page.locator("#failure")).to_be_hidden()
    expect(page.locator("#set-lang")).to_have_value("en")
    button(page, "Next Step").click()
    expect(chip(page, "forward", "hours")).to_have_attribute("data-in", "")


def test_a_lost_connection_is_tried_again_without_a_reload(visit):
    page = visit("lab.html#step=2", faultless=False)
    page.context.set_offline(True)
    page.get_by_label("Data set").select_option("hitters")
    expect(page.get_by_text("could not be loaded")).to_be_visible()
    page.evaluate("window.samePage = true")
    page.context.set_offline(False)
    button(page, "Retry").click()
    expect(chip(page, "forward", "Hits")).to_be_visible()
    assert page.evaluate("window.samePage")


@pytest.mark.parametrize("sandbox", ["", 'sandbox="allow-scripts"'])
def test_the_single_file_runs_inside_srcdoc_and_stays_light(
    sandbox, new_page, serve, built, tmp_path
):
    source = escape((built / "featrace-offline.html").read_text("utf-8"))
    (tmp_path / "index.html").write_text(
        f'<meta charset="utf-8"><link rel="icon" href="data:,">'
        f'<iframe {sandbox} width="960" height="690" srcdoc="{source}"></iframe>',
        "utf-8",
    )
    frame = framed(new_page, serve(tmp_path), color_scheme="dark")
    button(frame, "Next Step").click()
    expect(frame.locator("#board [data-method=forward] [data-in]")).to_have_count(1)
    root = frame.locator("html")
    assert root.evaluate("() => featrace.address") == ""
    assert "dark" not in root.evaluate("root => getComputedStyle(root).colorScheme")
    tab(frame, "Lesson")
    frame.locator('#panel-lesson a[href^="#"] >> visible=true').first.click()
    expect(frame.locator("[data-guide]")).to_be_visible()
    assert "lesson=" in root.evaluate("() => location.hash")


@pytest.mark.parametrize(
    ("agent", "script", "uses"), [(IPAD, "", 0), (None, DESKTOP_IPAD, 0), (None, "", 2)]
)
def test_an_ipad_finishes_the_race_without_wasm_gc(agent, script, uses, new_page, address):
    page = new_page(user_agent=agent)
    page.add_init_script(f"{WATCH_SMALL_MODULES};{script}")
    page.goto(address + "main.html")
    page.wait_for_selector("main[data-ready]")
    finish(page)
    assert page.evaluate("wasmGC") == uses


def test_a_site_built_with_a_table_has_it_hosted_and_offline(visit, serve, tmp_path, capsys):
    (tmp_path / "marks.csv").write_text(TABLE)
    options = ["--table", str(tmp_path / "marks.csv"), "--target", "MARK", "--exclude", "sleep"]
    assert main(["build", str(tmp_path / "site"), *options]) == 0
    said = capsys.readouterr().err
    assert "marks.csv is inside the site" in said
    assert "lab.html#data=marks" in said
    for url in (serve(tmp_path / "site"), (tmp_path / "site").as_uri() + "/"):
        page = visit(url + "lab.html#data=marks")
        expect(chip(page, "forward", "</script><b>")).to_be_visible()
        assert page.locator("#board [data-method=forward] [data-feature]").count() == 2
        assert fragment(page) == "data=marks"
