#!/usr/bin/env python3
"""Times large sweeps under --profile on the stand-in runtime, with a 4 GB cap on memory."""

import resource
import tempfile

from programs import DEVICE, cost_of, on_standin

ADDRESS_SPACE = 4 << 30
SWEEPS = [
    (10_000, []),
    (10_000, ["json"]),
    (10_000, ["json", "csv", "md"]),
    (100_000, ["json", "csv", "md"]),
]


def main() -> None:
    resource.setrlimit(resource.RLIMIT_AS, (ADDRESS_SPACE, ADDRESS_SPACE))
    for states, formats in SWEEPS:
        with tempfile.TemporaryDirectory() as folder:
            outputs = [f"--{name}={folder}/result.{name}" for name in formats]
            sweep = [DEVICE, "-b", "plain", "-a", f"N=[1:{states}]", "--profile", "-q", *outputs]
            waiting, hurrying = (
                min(
                    (cost_of([*on_standin(*model), *sweep]) for _ in range(3)),
                    key=lambda cost: cost.wall_seconds,
                )
                for model in ([], ["--no-sleep"])
            )
        print(
            f"{states} states, {' + '.join(formats) or 'no output'}: {waiting.wall_seconds:.2f} s, "
            f"{waiting.peak_megabytes:.0f} MB; "
            f"{hurrying.wall_seconds:.2f} s without the modelled device's time",
            flush=True,
        )


if __name__ == "__main__":
    main()
