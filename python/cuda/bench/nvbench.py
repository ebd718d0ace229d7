"""Prints where the package keeps the C++ library, for build scripts."""

import argparse
import sys

from cuda.bench import _paths

_QUERIES = {
    "--prefix": (_paths.get_nvbench_prefix, "the installation prefix"),
    "--include-dir": (_paths.get_nvbench_include_dir, "the folder of the headers"),
    "--library-dir": (_paths.get_nvbench_library_dir, "the folder of the libraries"),
    "--cmake-dir": (_paths.get_nvbench_cmake_dir, "the folder to give CMake as nvbench_DIR"),
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m cuda.bench.nvbench", description=__doc__)
    parser.add_argument(
        "--cuda-major",
        type=int,
        metavar="N",
        help="the toolkit's major version (default: that of the loaded extension)",
    )
    queries = parser.add_mutually_exclusive_group(required=True)
    for flag, (query, text) in _QUERIES.items():
        queries.add_argument(flag, dest="query", action="store_const", const=query, help=text)
    arguments = parser.parse_args()
    try:
        print(arguments.query(arguments.cuda_major))
    except FileNotFoundError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
