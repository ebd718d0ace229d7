#!/usr/bin/env python3
"""Counts the verdicts of compare and --baseline on default runs on the stand-in runtime."""

import tempfile
from collections import Counter
from pathlib import Path

from compare_support import parser_with_peer, print_comparisons, print_tally, run_gate, sweep
from programs import load_states

STATES = 1000
KERNELS_US = [5, 10, 100, 1000]
FACTORS = [1.0, 1.03]


def baseline_verdicts(result: Path) -> Counter[str]:
    return Counter(
        summary["data"][0]["value"]
        for state in load_states(result)
        for summary in state["summaries"]
        if summary["tag"] == "nv/baseline/verdict"
    )


def main() -> None:
    options = parser_with_peer(__doc__).parse_args()
    output = "--jsonbin" if options.peer else "--json"
    with tempfile.TemporaryDirectory() as folder:
        reference, new = Path(folder, "ref.json"), Path(folder, "new.json")
        for kernel_us in KERNELS_US:
            run_gate(sweep(STATES, kernel_us, 1000 * kernel_us, output, reference))
            for number, factor in enumerate(FACTORS, start=1):
                label = f"{kernel_us} us x {factor}"
                model = (STATES, kernel_us * factor, 1000 * kernel_us + number)
                run_gate(sweep(*model, output, new))
                print_comparisons(f"{label}, compare", reference, new, options.peer)
                run_gate(sweep(*model, "--json", new, "--baseline", reference))
                print_tally(f"{label}, --baseline", baseline_verdicts(new))


if __name__ == "__main__":
    main()
