"""The `nvbench` program under its other names, since a wheel cannot hold links.

This module is outside `cuda.bench`, so that the scripts start without loading the extension.
"""

import os
import sys


def run_program() -> None:
    """Becomes the program beside this script, which picks its command by the script's name."""
    script = os.path.realpath(sys.argv[0])
    name = os.path.basename(script)
    if name.startswith("nvbench-compare") and any(
        word.startswith(("--plot", "--dark")) for word in sys.argv[1:]
    ):
        from cuda.bench.plots.compare import main  # noqa: PLC0415

        main(name)
    program = os.path.join(os.path.dirname(script), "nvbench")
    try:
        os.execv(program, [script, *sys.argv[1:]])
    except OSError as error:
        sys.exit(f"{program} could not be run ({error.strerror}); install nvbench again.")
