"""Feature Selection Race."""
