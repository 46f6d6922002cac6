"""Least squares: the rows reduced to triangular factors, and fits that move a column at a time."""
