"""The release, which the package, its metadata and its reports all give."""

__version__ = "0.2.0"
