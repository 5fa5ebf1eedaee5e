"""Local files, S3, HTTPS and git sources, and console output."""
