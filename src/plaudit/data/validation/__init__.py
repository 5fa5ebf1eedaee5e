"""Great Expectations suites for reviews, and the Data Docs that show their results."""

from plaudit.config.telemetry import disable_telemetry

disable_telemetry()
