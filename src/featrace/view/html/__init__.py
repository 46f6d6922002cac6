"""The page's markup, as a function of its scene."""
