#!/usr/bin/env python3
"""Counts the verdicts of ab on the stand-in runtime, while the kernel's time drifts.

The drift is a wave of 5% either way over 60 processes, with a random walk of 0.3% a process on
top. Each process also lands 0.3% from where it should, and its samples have 2% noise.
"""

import argparse
import math
import random
import shlex
import statistics
import tempfile
from collections import Counter
from pathlib import Path

from compare_support import compared_states, our_verdicts, print_tally, run_gate
from programs import DEVICE, EXACT, on_standin

KERNEL_US = 100
MOST_PROCESSES = 82
ARGUMENTS = ["-q", "-b", "plain", "--no-batch"]


def drifting_times(seed: int) -> list[float]:
    chance = random.Random(seed)
    phase = chance.uniform(0, math.tau)
    walk = 0.0
    times = []
    for process in range(MOST_PROCESSES):
        walk += chance.gauss(0, 0.003)
        wave = 0.05 * math.sin(phase + math.tau * process / 60)
        times.append(KERNEL_US * math.exp(wave + walk + chance.gauss(0, 0.003)))
    return times


def write_build(path: Path, times: list[float], seed: int) -> str:
    """Both builds count processes in one file, which is the clock that the drift follows."""
    clock = shlex.quote(str(path.with_name("clock")))
    cases = "".join(f"{number}) us={time};;\n" for number, time in enumerate(times))
    model = shlex.join(on_standin(*EXACT, "--noise", 0.02)[:-1])
    path.write_text(
        f"#!/bin/sh\nread -r now < {clock}\necho $((now + 1)) > {clock}\n"
        f"case $now in\n{cases}esac\n"
        f"exec {model} --kernel-us $us --seed $(({seed * 100} + now)) "
        f'-- {shlex.quote(DEVICE)} "$@"\n'
    )
    path.chmod(0o755)
    return str(path)


def run_trials(folder: Path, factor: float, seeds: range) -> None:
    interleaved: Counter[str] = Counter()
    stored: Counter[str] = Counter()
    processes = []
    for seed in seeds:
        times = drifting_times(seed)
        old = write_build(folder / "old", times, seed)
        new = write_build(folder / "new", [time * factor for time in times], seed)
        (folder / "clock").write_text("0\n")
        (state,) = compared_states("ab", old, new, "--seed", seed, "--", *ARGUMENTS)
        interleaved[state["verdict"]] += 1
        processes.append(2 * state["new_runs"])

        for program, now in [(old, 0), (new, 10)]:
            (folder / "clock").write_text(f"{now}\n")
            run_gate([program, *ARGUMENTS, "--json", f"{program}.json"])
        stored += our_verdicts(Path(f"{old}.json"), Path(f"{new}.json"))
    print_tally(f"x {factor}, ab, {statistics.fmean(processes):.1f} processes each", interleaved)
    print_tally(f"x {factor}, compare of runs 10 processes apart", stored)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=100)
    trials = parser.parse_args().trials
    with tempfile.TemporaryDirectory() as folder:
        for number, factor in enumerate([1.0, 1.02]):
            run_trials(Path(folder), factor, range(number * trials, (number + 1) * trials))


if __name__ == "__main__":
    main()
