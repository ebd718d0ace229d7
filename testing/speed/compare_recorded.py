#!/usr/bin/env python3
"""Compares two recorded runs of one program, as they are and with the second made slower."""

import array
import json
import tempfile
from pathlib import Path

from compare_support import parser_with_peer, print_comparisons

FACTORS = [1.0, 1.03, 1.05]


def write_copy(source: Path, target: Path, factor: float, keeps_samples: bool) -> Path:
    """Scales each time, in the summaries and in the side files alike."""
    document = json.loads(source.read_text(encoding="utf-8"))
    states = [state for each in document["benchmarks"] for state in each["states"]]
    for state in states:
        summaries = state["summaries"] or []
        if not keeps_samples:
            summaries[:] = [each for each in summaries if not each["tag"].startswith("nv/json/")]
        for summary in summaries:
            for entry in summary.get("data", []):
                if entry["name"] == "value" and summary.get("hint") == "duration":
                    entry["value"] = repr(float(entry["value"]) * factor)
                elif entry["name"] == "filename":
                    named = Path(entry["value"])
                    stored = (source.parent / named.parent.name / named.name).read_bytes()
                    scale = factor if summary["tag"].endswith("sample_times") else 1
                    scaled = array.array("f", (each * scale for each in array.array("f", stored)))
                    entry["value"] = f"{target.stem}-{named.parent.name}/{named.name}"
                    side_file = target.parent / entry["value"]
                    side_file.parent.mkdir(exist_ok=True)
                    side_file.write_bytes(scaled.tobytes())
    target.write_text(json.dumps(document), encoding="utf-8")
    return target


def main() -> None:
    parser = parser_with_peer(__doc__)
    parser.add_argument("folder", type=Path, nargs="?", default=Path(), help="where the runs are")
    parser.add_argument("--runs", nargs=2, default=["copy1d_run1.json", "copy1d_run2.json"])
    options = parser.parse_args()
    first, second = (options.folder / name for name in options.runs)
    if not (first.exists() and second.exists()):
        parser.error(f"{first} or {second} is missing; name the folder of the recorded runs")
    for keeps_samples in (True, False):
        for factor in FACTORS:
            with tempfile.TemporaryDirectory() as folder:
                print_comparisons(
                    f"x {factor}, {'with samples' if keeps_samples else 'summaries only'}",
                    write_copy(first, Path(folder, "ref.json"), 1, keeps_samples),
                    write_copy(second, Path(folder, "new.json"), factor, keeps_samples),
                    options.peer,
                )


if __name__ == "__main__":
    main()
