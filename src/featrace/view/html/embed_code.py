"""The code that embeds a state in another page."""

import htpy as h

from featrace.lab import link
from featrace.messages import _

EMBED_HEIGHT, LAB_HEIGHT = 712, 900


def embed_code(address: str, fragment: str, *, single_file: bool) -> str:
    """The plain race if the state fits it, and otherwise a taller, scrolling frame of the lab."""
    plain = not single_file and link.fits_embed(link.read(fragment)[0])
    if plain:
        address = address.partition("?")[0].rpartition("/")[0] + "/main.html"
    return str(
        h.iframe(
            src=with_fragment(address, fragment),
            height=EMBED_HEIGHT if plain else LAB_HEIGHT,
            width="100%",
            scrolling="no" if plain else "yes",
            title=_("Feature Selection Race"),
            style="border:0",
        )
    )


def with_fragment(address: str, fragment: str) -> str:
    return f"{address}#{fragment}" if fragment else address
