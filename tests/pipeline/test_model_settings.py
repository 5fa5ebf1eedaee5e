import pytest

from plaudit import PlauditError
from plaudit.pipeline.model_settings import parse_assignments


def test_values_are_read_as_in_params_yaml():
    assignments = ["epochs=3", "rate=1e-3", "mask=false", "clip=null", "graph=dt", "epochs = 4"]
    assert parse_assignments(assignments) == {
        "epochs": 4,
        "rate": 0.001,
        "mask": False,
        "clip": None,
        "graph": "dt",
    }


@pytest.mark.parametrize(
    "url", ["https://ann:hunter2@127.0.0.1/a", "https://127.0.0.1/a?signature=hunter2"]
)
def test_value_with_credentials_is_rejected_and_redacted(url):
    with pytest.raises(PlauditError, match=r"^--set encoder=https://127.0.0.1/a: .* credentials"):
        parse_assignments([f"encoder={url}"])
    assert parse_assignments(["repository=ssh://git@127.0.0.1/a"])


@pytest.mark.parametrize("assignment", ["epochs", "=3", "probes=[soup", "epochs=2020-13-45"])
def test_malformed_assignment_shows_expected_syntax(assignment):
    with pytest.raises(PlauditError, match="expected key=value"):
        parse_assignments([assignment])
