"""Loads the extension that was built with the package."""

from importlib import import_module
from pathlib import Path
from types import ModuleType


def load_extension() -> ModuleType:
    (built,) = Path(__file__).parent.glob("*/_nvbench.*.so")
    return import_module(f"cuda.bench.{built.parent.name}._nvbench")
