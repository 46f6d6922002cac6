"""The code that embeds a state in another page."""

from urllib.parse import urljoin

import htpy as h

from featrace.lab import link
from featrace.lab.state import State
from featrace.messages import _
from featrace.web_files import EMBED_FILE

EMBED_HEIGHT, LAB_HEIGHT = 712, 900


def embed_code(address: str, state: State, *, single_file: bool) -> str:
    """The plain race if the state fits it, and otherwise a taller, scrolling frame of the lab."""
    plain = not single_file and link.fits_embed(state)
    if plain:
        address = urljoin(address, EMBED_FILE)
    return str(
        h.iframe(
            src=with_fragment(address, link.write(state)),
            height=EMBED_HEIGHT if plain else LAB_HEIGHT,
            width="100%",
            scrolling="no" if plain else "yes",
            title=_("Feature Selection Race"),
            style="border:0",
        )
    )


def with_fragment(address: str, fragment: str) -> str:
    return f"{address}#{fragment}" if fragment else address
