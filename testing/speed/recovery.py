#!/usr/bin/env python3
"""Counts the finished states that random kills, crashes and interrupts lose, and times a stall."""

import os
import random
import signal
import subprocess
import tempfile
import time
from pathlib import Path

from programs import DEVICE, HOST, cost_of, load_states, on_standin

TRIALS = 200
STATES = 200
SIGNALS = [signal.SIGKILL, signal.SIGINT, signal.SIGTERM, signal.SIGSEGV, signal.SIGABRT]


def lost_states(generator: random.Random, folder: Path) -> int:
    """Signals a sweep at a random moment and, if that ends it, resumes it."""
    result, trail = folder / "result.json", folder / "trail"
    command = [
        HOST,
        "-b",
        "host_fault",
        "-a",
        f"N=[1:{STATES}]",
        "-a",
        "PauseUs=200",
        "--json",
        str(result),
    ]
    environment = {**os.environ, "TRAIL": str(trail)}
    with subprocess.Popen(
        command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    ) as process:
        assert process.stdout is not None
        # The log tells which states were finished before the signal.
        finished = generator.randrange(1, STATES - 20)
        passes = (line for line in process.stdout if line.startswith(b"Pass:"))
        for _ in range(finished):
            next(passes)
        time.sleep(generator.uniform(0, 0.001))
        process.send_signal(generator.choice(SIGNALS))
        process.communicate()
    if not result.exists() or len(load_states(result)) < STATES:
        subprocess.run([*command, "--resume"], env=environment, capture_output=True, check=False)

    states = load_states(result)
    if [int(state["axis_values"][1]["value"]) for state in states] != list(range(1, STATES + 1)):
        return finished
    begun = [int(line.split(" N=")[1].split()[0]) for line in trail.read_text().splitlines()]
    return sum(states[i]["status"] != "passed" or begun.count(i + 1) != 1 for i in range(finished))


def main() -> None:
    generator = random.Random(0)
    lost = 0
    for _ in range(TRIALS):
        with tempfile.TemporaryDirectory() as folder:
            lost += lost_states(generator, Path(folder))
    print(f"Finished states lost or run again over {TRIALS} signals: {lost}")

    with tempfile.TemporaryDirectory() as folder:
        result = Path(folder, "result.json")
        untagged = [DEVICE, "-b", "synchronizes", "-a", "Tagged=0", "--json", str(result)]
        cost = cost_of([*on_standin("--kernel-us", 100), *untagged])
        mean = load_states(result)[0]["measurements"]["cold"]["mean"]
    print(
        f"A 100 us launcher that synchronizes untagged: {mean * 1e6:.1f} us, "
        f"after {cost.wall_seconds:.2f} s"
    )


if __name__ == "__main__":
    main()
