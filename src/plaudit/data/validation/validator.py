"""Run rules over batches of rows, and accumulate one result for each rule."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import great_expectations as gx
import pandas as pd
from great_expectations.data_context.types.base import ProgressBarsConfig

from plaudit.data.messages import MAX_LISTED_ROWS
from plaudit.data.validation.rules import Rule


@dataclass
class RuleResult:
    """The row counts of one rule over all batches, and its first failing `rows`."""

    rule: Rule
    checked_count: int = 0
    failed_count: int = 0
    rows: list[str] = field(default_factory=list)

    @property
    def success(self) -> bool:
        """Whether no row failed or, for an optional rule, all did."""
        all_failed = self.failed_count == self.checked_count
        return not self.failed_count or (self.rule.optional and all_failed)


class Validator:
    """Runs rules in an ephemeral Great Expectations context, and accumulates their results."""

    def __init__(self) -> None:
        context = gx.get_context(mode="ephemeral")
        context.variables.progress_bars = ProgressBarsConfig(globally=False)
        asset = context.data_sources.add_pandas("plaudit").add_dataframe_asset("rows")
        self._batches = asset.add_batch_definition_whole_dataframe("batch")
        self._findings: dict[str, RuleResult] = {}

    @property
    def findings(self) -> list[RuleResult]:
        """The result of each rule that has run."""
        return list(self._findings.values())

    def check_batch(self, rules: Sequence[Rule], rows: Sequence[Mapping[str, Any]]) -> None:
        """Run `rules` on `rows`, each of which has the rules' columns and a `location`."""
        if not rows:
            return
        batch = self._batches.get_batch({"dataframe": pd.DataFrame(rows)})
        suite = gx.ExpectationSuite("batch", [rule.expectation.copy() for rule in rules])
        result_format = {"result_format": "SUMMARY", "partial_unexpected_count": MAX_LISTED_ROWS}
        results = {
            result.expectation_config.description: result
            for result in batch.validate(suite, result_format=result_format).results
        }
        for rule in rules:
            name = str(rule.expectation.description)
            result = results[name]
            if "unexpected_count" not in result.result:
                raise RuntimeError(f"Could not check that {name}: {result.exception_info}")
            finding = self._findings.setdefault(name, RuleResult(rule))
            finding.checked_count += len(rows)
            finding.failed_count += result.result["unexpected_count"]
            indices = result.result.get("partial_unexpected_index_list", [])
            for row in (rows[index] for index in indices[: MAX_LISTED_ROWS - len(finding.rows)]):
                finding.rows.append(f"{row['location']}: {rule.row_template.format_map(row)}")
