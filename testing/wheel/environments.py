"""NVBENCH_WHEEL names the wheel, and NVBENCH_WHEEL_MAJORS the versions of CUDA merged into it."""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
WHEEL = Path(os.environ["NVBENCH_WHEEL"])
MAJORS = sorted(set(map(int, os.environ["NVBENCH_WHEEL_MAJORS"].split())))


def run(*command, status=0, **variables):
    """Checks the command's exit status, and returns its output."""
    hidden = ("PYTHONPATH", "LD_LIBRARY_PATH")
    inherited = {name: value for name, value in os.environ.items() if name not in hidden}
    result = subprocess.run(
        command,
        env={**inherited, "CUDA_VISIBLE_DEVICES": "", **variables},
        capture_output=True,
        text=True,
        check=False,
    )
    assert result.returncode == status, result.stdout[-3000:] + result.stderr[-3000:]
    return result.stdout + (result.stderr if status else "")


class Environment:
    def __init__(self, folder):
        venv.create(folder, symlinks=True)
        self.bin = folder / "bin"
        (self.site_packages,) = folder.glob("lib/python*/site-packages")

    def install(self, *arguments):
        pip = (sys.executable, "-m", "pip", "--python", self.bin / "python")
        run(*pip, "install", "--no-compile", *arguments)

    def python(self, *arguments, **options):
        return run(self.bin / "python", *arguments, **options).strip()
