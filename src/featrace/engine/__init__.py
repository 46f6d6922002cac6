"""Fits and the searches over them: numpy only, no words and no I/O."""
