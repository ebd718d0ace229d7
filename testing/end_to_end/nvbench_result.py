"""Writes a small result with NVBench's keys and habits."""

import array
import json
from pathlib import Path

SECONDS = [k * 2.0**-20 for k in (4, 5, 6, 5, 4, 6, 5, 5)]
HERTZ = [2.0**30] * 6 + [2.0**29] * 2
SETTINGS = {"min_samples": 10, "min_time": 0.5, "skip_time": -1.0, "timeout": 15.0}


def typed(name, value):
    kind = {int: "int64", float: "float64", str: "string"}[type(value)]
    return {"name": name, "type": kind, "value": str(value)}


def timed(prefix, clock):
    mean = typed("value", sum(SECONDS) / len(SECONDS))
    return [
        {"tag": f"{prefix}/sample_size", "name": "Samples", "data": [typed("value", len(SECONDS))]},
        {"tag": f"{prefix}/time/{clock}/mean", "name": "Time", "hint": "duration", "data": [mean]},
    ]


def side_file(tag, name, numbers, stated_name):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_bytes(array.array("f", numbers).tobytes())
    data = [typed("filename", stated_name or name), typed("size", len(numbers))]
    return {"tag": tag, "hide": "Not needed in table.", "data": data}


def write_nvbench_result(samples_name=None):
    """Writes old.json and its side files. `samples_name` is what it calls the samples' file."""
    files = [
        side_file("nv/json/bin:nv/cold/sample_times", "old.json-bin/0.bin", SECONDS, samples_name),
        side_file(
            "nv/json/freqs-bin:nv/cold/sample_freqs", "old.json-freqs-bin/0.bin", HERTZ, None
        ),
    ]
    shares = [{"input_string": f"{share:.5g}", "value": share} for share in (0.1 + 0.2, 1.0)]
    passed = {
        **SETTINGS,
        "device": 0,
        "axis_values": [typed("Share", 0.1 + 0.2)],
        "summaries": timed("nv/cold", "gpu") + files,
        "is_skipped": False,
    }
    skipped = {
        **passed,
        "axis_values": [typed("Share", 1.0)],
        "summaries": None,
        "is_skipped": True,
        "skip_reason": "too large",
    }
    on_cpu = {
        **passed,
        "device": 21907,
        "axis_values": None,
        "summaries": timed("nv/cpu_only", "cpu"),
    }
    axes = [{"name": "Share", "type": "float64", "flags": "", "values": shares}]
    version = {"major": 0, "minor": 1, "patch": 0, "git_sha": "abc"}
    document = {
        "meta": {"argv": ["./old"], "version": {"nvbench": version}},
        "devices": [{"id": 0, "name": "Old GPU", "number_of_sms": 80}],
        "benchmarks": [
            {"name": "copy", **SETTINGS, "devices": [0], "axes": axes, "states": [passed, skipped]},
            {"name": "sort", **SETTINGS, "devices": None, "axes": None, "states": [on_cpu]},
        ],
    }
    Path("old.json").write_text(json.dumps(document, indent=2))
