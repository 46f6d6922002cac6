"""Numbers and sentences, for every interface."""
