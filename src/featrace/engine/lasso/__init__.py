"""The lasso's exact path, and the penalty that the folds choose."""
