"""Runs the GPU benchmarks of programs/device.cu on the stand-in runtime."""

import array
import json
from pathlib import Path

from harness import DEVICE, EXACT, run_states, standin

KERNEL = 10e-6
# Leaves out the calls that look for work on other streams.
NO_TRIALS = "--allow-background-work"


def measure(benchmark, *args, model=EXACT, status=0):
    """Returns the states, and what the stand-in counted."""
    command = (*standin(*model, "--counts", "counts.json"), DEVICE, "-b", benchmark, *args)
    return run_states(*command, status=status), json.loads(Path("counts.json").read_text())


def exactly(count):
    return ("--stopping-criterion", "sample-count", "--target-samples", count, "--no-batch")


def cold(state):
    return state["measurements"]["cold"]


def batch(state):
    return state["measurements"]["batch"]


def traced(seconds):
    """The stand-in's options for kernels that last these times in turn."""
    Path("trace.bin").write_bytes(array.array("f", seconds).tobytes())
    return (*EXACT, "--trace", "trace.bin")


def doubts(state):
    """Its warnings, less those that a busy test machine brings."""
    return [
        text for text in state["warnings"] if "launch rate" not in text and "too busy" not in text
    ]
