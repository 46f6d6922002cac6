import pytest
from playwright.sync_api import expect

from featrace.site.server import Handler
from featrace.view.text.numbers import chip_numbers
from tests.browser.driving import button, check_finish, chip, download, finish, follow, fragment
from tests.data.pinned import CHECKSUMS, checksum
from tests.races import FOUR, sample_race


class PlainHost(Handler):
    def send_header(self, keyword, value):
        if keyword != "Access-Control-Allow-Origin":
            super().send_header(keyword, value)


def play_all(page):
    for data in FOUR:
        page.get_by_label("Data set").select_option(data)
        button(page, "New Data").click()
        finish(page)
        check_finish(page, "--data", data, "--seed", "2")


def framed(new_page, serve, tmp_path, source, attributes="", **options):
    frame = (
        f'<iframe src="{source}" height="712" width="100%" scrolling="no" {attributes}></iframe>'
    )
    (tmp_path / "index.html").write_text(f'<link rel="icon" href="data:,">{frame}')
    page = new_page(height=760, **options)
    page.goto(serve(tmp_path).replace("127.0.0.1", "localhost"))
    expect(page.frame_locator("iframe").locator("main[data-ready]")).to_be_visible()
    return page.frames[1]


def test_the_site_plays_each_data_set_as_the_command_line_does(visit):
    play_all(visit())


@pytest.mark.parametrize("attributes", ["", 'sandbox="allow-scripts"'])
def test_so_does_a_frame_from_another_origin(new_page, serve, tmp_path, address, attributes):
    play_all(framed(new_page, serve, tmp_path, address + "main.html", attributes))


def test_so_does_the_single_file_with_no_network(visit, built):
    play_all(visit((built / "featrace-offline.html").as_uri(), offline=True))


def test_a_sandboxed_frame_works_on_a_host_without_cors(new_page, serve, tmp_path, built):
    source = serve(built, PlainHost) + "main.html#data=pair"
    frame = framed(new_page, serve, tmp_path, source, 'sandbox="allow-scripts"', faultless=False)
    finish(frame)
    check_finish(frame, "--data", "pair")
    assert frame.get_by_role("tab").count() == 0


@pytest.mark.parametrize("name", ["index.html", "main.html"])
def test_a_copy_of_the_site_on_a_stick_ends_up_in_a_race(new_page, built, name):
    page = new_page(offline=True)
    page.goto((built / name).as_uri() + "#data=pair&step=9", wait_until="commit")
    page.wait_for_selector("main[data-ready]")
    check_finish(page, "--data", "pair")


def test_every_chip_shows_the_engines_number(visit):
    page, race = visit("main.html#data=stand-in&seed=3"), sample_race("stand-in", 3)
    for step in range(race.steps + 1):
        for method in race.tracks:
            look, track = race.look(method, step), page.locator(f'[data-method="{method}"]')
            texts = [
                (text, f in look.legal) for f, text in enumerate(chip_numbers(race.judge, look))
            ]
            assert track.locator(".number").all_inner_texts() == [
                t if ok else f"({t})" for t, ok in texts
            ]
            outlined = track.locator("[data-next] .name").all_inner_texts()
            assert outlined == race.named({look.move} - {None})
        page.locator("#next").click(force=True)
    assert fragment(page) == f"data=stand-in&seed=3&step={race.steps}"


def test_pinned_samples_have_their_checksums_in_the_browser(visit):
    page = visit()
    button(page, "Share").click()
    for (data, seed), expected in CHECKSUMS.items():
        follow(page, f"data={data}&seed={seed}")
        expect(page.locator("#caption")).to_contain_text(f"(sample {seed})")
        assert checksum(download(page, "Download rows (CSV)").read_text("utf-8-sig")) == expected


def test_start_race_runs_to_the_finish_and_pause_holds_it(visit):
    page = visit("main.html#data=pair")
    page.evaluate("() => { play.click(); window.label = play.textContent; play.click(); }")
    page.wait_for_timeout(1700)
    assert (page.evaluate("label"), fragment(page)) == ("Pause", "data=pair&step=1")
    button(page, "Start Race").click()
    expect(page.locator("[data-winner]")).to_be_visible()
    expect(button(page, "Start Race")).to_be_visible()


def test_interrupting_a_running_race_leaves_no_timer_and_no_mixed_state(visit):
    page = visit("main.html")
    interruptions = {
        "": lambda: button(page, "Reset").click(),
        "seed=2": lambda: button(page, "New Data").click(),
        "data=most": lambda: page.get_by_label("Data set").select_option("most"),
    }
    for expected, interrupt in interruptions.items():
        button(page, "Start Race").click()
        interrupt()
        page.wait_for_timeout(1700)
        assert fragment(page) == expected
        expect(page.locator('[data-method="forward"] [data-in]')).to_have_count(0)
    page.evaluate("""() => { for (let n = 0; n < 150; n++)
        for (const id of ["play", "new-data", "next", "play", "back", "play", "next"])
          document.getElementById(id).click(); }""")
    page.wait_for_timeout(1700)
    assert fragment(page) == "data=most&seed=151&step=3"
    assert page.inner_text("#board") == visit("main.html#" + fragment(page)).inner_text("#board")


def test_a_bad_link_gets_a_visible_note(visit):
    page = visit("main.html#data=pears&seed=3&colour=red")
    expect(page.get_by_text("Bad value in the link (data)")).to_be_visible()
    assert fragment(page) == "seed=3"


@pytest.mark.parametrize(("motion", "moves"), [("no-preference", True), ("reduce", False)])
def test_a_chip_changes_with_a_transition_unless_motion_is_reduced(visit, motion, moves):
    study = chip(visit("main.html", reduced_motion=motion), "forward", "study")
    running = "chip => { next.click(); return chip.getAnimations().length > 0; }"
    assert study.evaluate(running) == moves
