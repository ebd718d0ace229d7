"""Writes results in NVBench's layout, with chosen times, and compares them."""

import array
import json
import random
import statistics
from dataclasses import dataclass, field
from pathlib import Path

from harness import BIN, run

TOOL = BIN / "nvbench"
TYPES = {int: "int64", float: "float64", str: "string"}


@dataclass
class State:
    axes: dict
    seconds: float = 100e-6
    noise: float = 0.005
    samples: int = 200
    # The factor on the first sample, and on every so many after it.
    spike: float = 1
    spike_every: int = 10**6
    # How far the level rises over the series, as a fraction.
    slope: float = 0
    hz: float = 1.8e9
    device: int = 0
    skip: str = ""
    is_cpu_only: bool = False
    # Each tag's value and hint.
    more: dict = field(default_factory=dict)


def sweep(count, factor=1.0, **fields):
    return [State({"N": n}, 100e-6 * factor, **fields) for n in range(1, count + 1)]


def _summary(tag, value, hint=""):
    data = [{"name": "value", "type": TYPES[type(value)], "value": str(value)}]
    return {"tag": tag, "name": tag.split("/")[-1], "hint": hint, "data": data}


def _summaries(state, side_file):
    noise = random.Random(random.random())
    times = [state.seconds * noise.gauss(1, state.noise) for _ in range(state.samples)]
    for i in range(state.samples):
        times[i] *= 1 + state.slope * (i / state.samples - 0.5)
        times[i] *= 1 if i % state.spike_every else state.spike
    mean = statistics.fmean(times)
    spread = statistics.stdev(times) / mean if len(times) > 1 else float("inf")
    kind, clock = ("cpu_only", "cpu") if state.is_cpu_only else ("cold", "gpu")
    found = [
        _summary(f"nv/{kind}/sample_size", len(times), "sample_size"),
        _summary(f"nv/{kind}/time/{clock}/mean", mean, "duration"),
        _summary(f"nv/{kind}/time/{clock}/stdev/relative", spread, "percentage"),
        _summary(f"nv/{kind}/time/{clock}/median", statistics.median(times), "duration"),
        _summary(f"nv/{kind}/bw/item_rate", 1000 / mean, "item_rate"),
        *(_summary(tag, *each) for tag, each in state.more.items()),
    ]
    if not state.is_cpu_only:
        found.append(_summary("nv/cold/sm_clock_rate/mean", state.hz, "frequency"))
    if side_file:
        side_file.parent.mkdir(exist_ok=True)
        side_file.write_bytes(array.array("f", times).tobytes())
        data = [
            {"name": "filename", "type": "string", "value": str(side_file)},
            {"name": "size", "type": "int64", "value": str(len(times))},
        ]
        found.append({"tag": f"nv/json/bin:nv/{kind}/sample_times", "data": data})
    return found


def _benchmark(index, name, states, side_files):
    axes = []
    for axis, first in states[0].axes.items():
        values = dict.fromkeys(state.axes[axis] for state in states)
        listed = [{"input_string": str(v), "description": "", "value": v} for v in values]
        axes.append({"name": axis, "type": TYPES[type(first)], "flags": "", "values": listed})
    stored = [
        {
            "name": " ".join(f"{axis}={value}" for axis, value in state.axes.items()),
            "device": None if state.is_cpu_only else state.device,
            "axis_values": [
                {"name": axis, "type": TYPES[type(value)], "value": str(value)}
                for axis, value in state.axes.items()
            ],
            "summaries": None
            if state.skip
            else _summaries(state, side_files and side_files / f"{index}{number:04}.bin"),
            "is_skipped": bool(state.skip),
            "skip_reason": state.skip,
        }
        for number, state in enumerate(states)
    ]
    devices = sorted({state.device for state in states if not state.is_cpu_only})
    return {"name": name, "index": index, "devices": devices, "axes": axes, "states": stored}


def write(path, *benchmarks, gpus=("GPU A",), program="bench", has_samples=False):
    """Each benchmark is a list of states, named `copy`, or a pair of a name and that list."""
    path = Path(path)
    path.parent.mkdir(exist_ok=True)
    named = [each if isinstance(each, tuple) else ("copy", each) for each in benchmarks]
    side_files = Path(f"{path}-bin") if has_samples else None
    version = {"major": 1, "minor": 0, "patch": 0, "string": "1.0.0"}
    document = {
        "meta": {"argv": [program], "version": {"json": version}},
        "devices": [{"id": number, "name": name} for number, name in enumerate(gpus)],
        "benchmarks": [_benchmark(i, *each, side_files) for i, each in enumerate(named)],
    }
    path.write_text(json.dumps(document))
    return path


def compared(*arguments, status=0, command=(TOOL, "compare"), **options):
    outcome = run(*command, "--json", "stdout", *arguments, status=status, **options)
    assert outcome.err == ""
    return json.loads(outcome.out)


def verdicts(comparison):
    return [state["verdict"] for state in comparison["states"]]
