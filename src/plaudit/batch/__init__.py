"""`plaudit analyze` on a whole file, with progress and resumption."""
