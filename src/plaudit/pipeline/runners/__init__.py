"""Runners that translate the stage graph for DVC, or execute it in this process."""
