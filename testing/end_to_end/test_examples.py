"""Every example runs, on the stand-in runtime."""

import pytest
from harness import BIN, EXACT, ROOT, run_states, standin, statuses

EXAMPLES = sorted(
    path.stem for path in (ROOT / "examples").iterdir() if path.suffix in (".cu", ".cpp")
)


@pytest.mark.parametrize("name", EXAMPLES)
def test_example(name):
    # The stand-in computes nothing, so no check of a kernel's result can pass on it.
    flags = ("--timeout", "0.5", *["--skip-check"] * (name == "tuning"))
    found = run_states(*standin(*EXACT), BIN / f"nvbench.example.{name}", *flags)
    assert set(statuses(found)) == ({"passed", "skipped"} if name == "skip" else {"passed"})
    assert not any(
        "stalled" in warning or "Nothing" in warning
        for state in found
        for warning in state["warnings"]
    )
