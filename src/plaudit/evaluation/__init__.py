"""Scores, slices, plots and explanations of a model, and the promotion gate."""
