#!/usr/bin/env python3
"""Times reading, rendering and merging a result of 10,000 states from the stand-in runtime."""

import subprocess
import tempfile
from pathlib import Path

from programs import BIN, DEVICE, cost_of, on_standin

STATES = 10_000


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        result, page, merged = (Path(folder, name) for name in ("in.json", "out.html", "out.json"))
        sweep = [DEVICE, "-b", "rates", "-a", f"Words=[1:{STATES}]", "-q", f"--json={result}"]
        subprocess.run([*on_standin("--no-sleep", "--noise", 0.02), *sweep], check=True)
        for title, words, sized in [
            ("reading", ["show", "-q"], result),
            ("reading and HTML", ["show", "-q", f"--html={page}"], page),
            ("merging with itself", ["merge", f"--output={merged}", str(result)], merged),
        ]:
            command = [str(BIN / "nvbench"), *words, str(result)]
            cost = min((cost_of(command) for _ in range(3)), key=lambda each: each.cpu_seconds)
            print(
                f"{title}: {cost.cpu_seconds:.2f} s of CPU, {cost.peak_megabytes:.0f} MB; "
                f"{sized.name} has {sized.stat().st_size / 1e6:.1f} MB",
                flush=True,
            )


if __name__ == "__main__":
    main()
