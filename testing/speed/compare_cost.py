#!/usr/bin/env python3
"""Times a comparison of two results of 10,000 states, made on the stand-in runtime."""

import tempfile
from pathlib import Path

from compare_support import PEER_SCRIPTS, TOOL, parser_with_peer, run_gate, sweep
from programs import cost_of

STATES = 10_000


def main() -> None:
    options = parser_with_peer(__doc__).parse_args()
    programs = {"nvbench compare": [TOOL, "compare"]}
    if options.peer:
        programs |= {script: [str(options.peer / script)] for script in PEER_SCRIPTS}
    with tempfile.TemporaryDirectory() as folder:
        files = [str(Path(folder, f"{seed}.json")) for seed in (1, 2)]
        for seed, file in enumerate(files, start=1):
            run_gate(sweep(STATES, 100, seed, "--json", file))
        print(f"Each file has {Path(files[0]).stat().st_size / 1e6:.0f} MB.")
        for name, program in programs.items():
            cost = cost_of([*program, *files])
            print(
                f"{name}: {cost.wall_seconds:.2f} s, {cost.cpu_seconds:.2f} s of CPU, "
                f"{cost.peak_megabytes:.0f} MB",
                flush=True,
            )


if __name__ == "__main__":
    main()
