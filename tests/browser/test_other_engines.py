"""Firefox and WebKit each play a race to the finish, hosted and from a file."""

import pytest

from tests.browser.driving import STANDINGS, as_shown, command_line
from tests.browser.engines import FIREFOX, WEBKIT, wait_for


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
