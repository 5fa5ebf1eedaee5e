"""Typed settings, params.yaml, the project directory and this installation."""
