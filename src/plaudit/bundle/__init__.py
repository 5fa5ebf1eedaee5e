"""Model directories: weights, settings and vocabulary, with no pickle and no absolute path."""
