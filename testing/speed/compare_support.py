"""What the scripts on comparisons share."""

import argparse
import json
import subprocess
from collections import Counter
from pathlib import Path
from typing import Any

from programs import BIN, DEVICE, EXACT, on_standin

TOOL = str(BIN / "nvbench")
PEER_SCRIPTS = ["nvbench-compare-legacy", "nvbench-compare-robust"]
VERDICTS = ["SLOW", "FAST", "SAME", "AMBG"]
REGRESSION_STATUS = 3


def parser_with_peer(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument(
        "--peer", type=Path, help="the folder of NVBench's scripts, to run them too"
    )
    return parser


def sweep(states: int, kernel_us: float, seed: int, *arguments: object) -> list[str]:
    """A run with default settings on the stand-in runtime, with 2% noise."""
    model = on_standin(*EXACT, "--noise", 0.02, "--kernel-us", kernel_us, "--seed", seed)
    return [*model, DEVICE, "-q", "-b", "plain", "-a", f"N=[1:{states}]", *map(str, arguments)]


def run_gate(command: list[str]) -> str:
    """The output of a command that may find a regression."""
    done = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False)
    if done.returncode != REGRESSION_STATUS:
        done.check_returncode()
    return done.stdout


def compared_states(command: str, *arguments: object) -> list[Any]:
    output = run_gate([TOOL, command, "--json", "stdout", *map(str, arguments)])
    return list(json.loads(output)["states"])


def our_verdicts(reference: Path, new: Path) -> Counter[str]:
    return Counter(state["verdict"] for state in compared_states("compare", reference, new))


def peer_verdicts(script: Path, reference: Path, new: Path) -> Counter[str]:
    command = [str(script), "--no-color", reference.name, str(new)]
    done = subprocess.run(
        command, cwd=reference.parent, capture_output=True, text=True, check=False
    )
    rows = [line for line in done.stdout.splitlines() if line.startswith("|")]
    return Counter(verdict for row in rows for verdict in VERDICTS if verdict in row)


def print_tally(label: str, counts: Counter[str]) -> None:
    print(f"{label}: " + ", ".join(f"{counts[each]} {each}" for each in VERDICTS), flush=True)


def print_comparisons(label: str, reference: Path, new: Path, peer: Path | None) -> None:
    print_tally(label, our_verdicts(reference, new))
    for script in PEER_SCRIPTS:
        if peer:
            print_tally(f"  {script}", peer_verdicts(peer.resolve() / script, reference, new))
