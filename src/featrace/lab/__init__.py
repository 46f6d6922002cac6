"""Races and what is measured about them; the page's state, its transitions and its link."""
