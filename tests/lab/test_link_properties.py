from hypothesis import given, settings
from hypothesis import strategies as st

from featrace.lab import link
from tests.lab.test_link import EVERYTHING
from tests.races import markup, opened

PAIRS = EVERYTHING.replace("&samples=100", "").split("&")
VALUES = st.text(max_size=6) | st.floats().map(str) | st.integers(-9, 40).map(str)
ODD_PAIRS = st.builds("{}={}".format, st.sampled_from(sorted(link.OPTIONS)), VALUES)
FRAGMENTS = st.lists(st.sampled_from(PAIRS) | ODD_PAIRS | st.text(max_size=9), max_size=9).map(
    "&".join
)


@settings(max_examples=1000)
@given(FRAGMENTS)
def test_whatever_is_read_is_written_as_a_clean_link(fragment):
    state, _ = link.read(fragment)
    assert link.read(link.write(state)) == (state, [])


@settings(max_examples=80)
@given(FRAGMENTS.filter(lambda text: "features" not in text), st.booleans())
def test_any_link_opens_a_working_page(fragment, embed):
    controller = opened(fragment, embed=embed)
    assert controller.scene.race or controller.scene.failure
    assert "Next Step" in markup(controller)
