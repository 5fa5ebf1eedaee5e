"""The trainer that all models share, for one or several processes, on CPU or GPU."""
