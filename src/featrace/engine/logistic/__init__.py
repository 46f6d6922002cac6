"""Logistic regression: Newton's method for any model, and a shortcut for a model's flips."""
