#!/usr/bin/env python3
"""Runs nvbench-compare, for callers that know it by this name.

It looks beside this script, in the checkout's build folder, and then on PATH.
"""

import os
import shutil
import sys
from pathlib import Path

here = Path(__file__).resolve().parent
folders = [str(here), str(here.parent / "build" / "bin"), *os.get_exec_path()]
program = shutil.which("nvbench-compare", path=os.pathsep.join(folders))
if program is None:
    sys.exit("nvbench-compare was not found; build the project, or put its bin folder on PATH.")
os.execv(program, [program, *sys.argv[1:]])
