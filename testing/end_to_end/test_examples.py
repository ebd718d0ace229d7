"""Every example runs, on the stand-in runtime."""

import pytest
from harness import BIN, EXACT, ROOT, run_states, standin, statuses

EXAMPLES = sorted(
    path.stem for path in (ROOT / "examples").iterdir() if path.suffix in (".cu", ".cpp")
)


@pytest.mark.parametrize("name", EXAMPLES)
def test_example(name):
    found = run_states(*standin(*EXACT), BIN / f"nvbench.example.{name}", "--timeout", "0.5")
    assert set(statuses(found)) == ({"passed", "skipped"} if name == "skip" else {"passed"})
    assert not any(
        "stalled" in warning or "Nothing" in warning
        for state in found
        for warning in state["warnings"]
    )
