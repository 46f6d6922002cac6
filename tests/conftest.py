import os
from pathlib import Path

import pytest

from featrace import messages

try:
    from hypothesis import settings
except ModuleNotFoundError:  # inside Pyodide, where only the tests that need numpy alone are run
    pass
else:
    settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
    settings.load_profile("seeded")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    """Where the reference tables are at hand, a test of them that is skipped has failed."""
    report = yield
    if os.environ.get("FEATRACE_REFERENCE") and report.skipped and _uses_reference(item.module):
        report.outcome, report.longrepr = "failed", f"The tables are there: {report.longrepr}"
    return report


def _uses_reference(module):
    return "tests.reference" in Path(module.__file__).read_text("utf-8")


@pytest.fixture
def spanish(tmp_path):
    from featrace.site.catalogs import write_catalogs

    write_catalogs(tmp_path)
    messages.speak("es", tmp_path)
    yield
    messages.speak("en")


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    """The site, under a sub-path."""
    from featrace import site

    folder = tmp_path_factory.mktemp("host") / "some course" / "race"
    site.build(folder)
    return folder
