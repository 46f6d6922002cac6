"""The page's state, its transitions and its link."""
