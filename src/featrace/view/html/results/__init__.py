"""Sections that show a result. The page, the report and a notebook are all made of these."""
