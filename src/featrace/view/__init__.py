"""Pure functions from a scene or a race to HTML, SVG, sentences and files."""
