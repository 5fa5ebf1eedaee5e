"""Layers that the models share. Their outputs do not depend on padding."""
