"""Firefox and WebKit each play a race to the finish, hosted and from a file."""

import pytest

from featrace.cli import main
from tests.browser.driving import STANDINGS, as_shown, command_line
from tests.browser.engines import FIREFOX, WEBKIT, wait_for
from tests.lab.tables import as_csv, plants


@pytest.mark.parametrize("start", [FIREFOX, WEBKIT])
def test_a_race_is_played_to_the_finish(start, address, built, tmp_path):
    with start(tmp_path) as (navigate, run, driver):
        for url in (address + "index.html", (built / "featrace-offline.html").as_uri()):
            navigate(url + "#data=stand-in")
            wait_for(run, "main[data-ready]")
            for _ in range(5):
                driver.find_element("css selector", "#next").click()
            wait_for(run, "[data-winner=backward]")
            assert run(f"return ({STANDINGS})()") == as_shown(command_line("--data", "stand-in"))
            wait_for(run, "#below .plot")
            driver.find_element("css selector", "#tab-data").click()
            wait_for(run, "#paste")


@pytest.mark.parametrize("start", [FIREFOX, WEBKIT])
def test_a_students_link_opens_the_teachers_table(start, serve, tmp_path):
    (file := tmp_path / "plants.csv").write_bytes(as_csv(plants()))
    site, options = tmp_path / "site", [str(file), "--target", "leaves"]
    assert main(["build", str(site), "--table", *options]) == 0
    (profile := tmp_path / "profile").mkdir()
    with start(profile) as (navigate, run, _):
        for url in (serve(site) + "lab.html", (site / "featrace-offline.html").as_uri()):
            navigate(url + "#data=plants&step=99")
            wait_for(run, "main[data-ready] [data-winner]")
            assert run(f"return ({STANDINGS})()") == as_shown(command_line(*options))
