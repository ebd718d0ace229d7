"""Lists the units that clang-tidy must read to see each of the given C++ files once.

Takes a build folder and the files. A file in a unity build is read through its unit, which saves
parsing the same headers again for every file.
"""

import json
import re
import sys
from pathlib import Path


def find_units(build: Path, files: list[Path]) -> list[Path]:
    unit_of: dict[Path, Path] = {}
    for entry in json.loads((build / "compile_commands.json").read_text(encoding="utf-8")):
        unit = Path(entry["file"])
        if unit.parent.name == "Unity":
            for member in re.findall(r'#include "(.+)"', unit.read_text(encoding="utf-8")):
                unit_of[Path(member)] = unit
    return list(dict.fromkeys(unit_of.get(file, file) for file in files))


if __name__ == "__main__":
    print(*find_units(Path(sys.argv[1]), [Path(name).resolve() for name in sys.argv[2:]]), sep="\n")
