#!/usr/bin/env python3
"""Times a process from its start to its first state, with a million states planned."""

import statistics

from programs import BIN, cost_of

RUNS = 5
PLANS = {
    "A plain product": ["-b", "million"],
    "Kept by a predicate from two million": ["-b", "thinned"],
    "Shuffled": ["-b", "million", "--shuffle", "1"],
    "Dealt into 8 shards": ["-b", "million", "--shard", "1/8"],
    "All three": ["-b", "thinned", "--shuffle", "1", "--shard", "1/8"],
}


def main() -> None:
    for title, args in PLANS.items():
        costs = [cost_of([str(BIN / "nvbench.test.sweeps"), *args]) for _ in range(RUNS)]
        wall = statistics.median(cost.wall_seconds for cost in costs)
        cpu = statistics.median(cost.cpu_seconds for cost in costs)
        peak = max(cost.peak_megabytes for cost in costs)
        print(f"{title}: {wall:.2f} s ({cpu:.2f} s of CPU), {peak:.0f} MB", flush=True)


if __name__ == "__main__":
    main()
