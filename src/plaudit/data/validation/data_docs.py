"""One Data Docs page for the results of a `Validator`.

Great Expectations' own page loads scripts and a logo from outside hosts, and prints unexpected
values unescaped. Ours is a self-contained template over its renderer, fed escaped values.
"""

import html
from collections.abc import Mapping
from pathlib import Path

import great_expectations as gx
from great_expectations.core import ExpectationSuiteValidationResult, ExpectationValidationResult
from great_expectations.render.renderer import ValidationResultsPageRenderer
from great_expectations.render.view import DefaultJinjaPageView

from plaudit.data.validation.validator import RuleResult, Validator


class _PageView(DefaultJinjaPageView):  # type: ignore[misc]
    _template = "data_docs.j2"


def write_data_docs(
    validator: Validator, name: str, directory: Path, summary: Mapping[str, object] | None = None
) -> None:
    """Write `index.html` to `directory`, with the row counts and notes of ingest's `summary`."""
    findings = validator.findings
    success_count = sum(finding.success for finding in findings)
    result = ExpectationSuiteValidationResult(
        success=success_count == len(findings),
        results=[_convert_result(finding) for finding in findings],
        suite_name="reviews",
        statistics={
            "evaluated_expectations": len(findings),
            "successful_expectations": success_count,
            "unsuccessful_expectations": len(findings) - success_count,
            "success_percent": 100 * success_count / len(findings),
        },
        meta={"great_expectations_version": gx.__version__, "run_id": gx.RunIdentifier("plaudit")},
    )
    view = _PageView(custom_views_directory=str(Path(__file__).with_name("templates")))
    page = view.render(
        ValidationResultsPageRenderer().render(result),
        name=name,
        findings=findings,
        summary=summary or {},
    )
    (directory / "index.html").write_text(page, encoding="utf-8")


def _convert_result(finding: RuleResult) -> ExpectationValidationResult:
    failed = 0 if finding.success else finding.failed_count
    return ExpectationValidationResult(
        success=finding.success,
        expectation_config=finding.rule.expectation.configuration,
        result={
            "element_count": finding.checked_count,
            "unexpected_count": failed,
            "unexpected_percent": 100 * failed / finding.checked_count,
            "partial_unexpected_list": [html.escape(row) for row in finding.rows[:failed]],
        },
    )
