"""The only code that knows of the browser: events in, markup out."""
