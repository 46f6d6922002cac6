import pytest

from featrace import messages

try:
    from hypothesis import settings
except ModuleNotFoundError:  # inside Pyodide, where only the tests that need numpy alone are run
    pass
else:
    settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
    settings.load_profile("seeded")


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
