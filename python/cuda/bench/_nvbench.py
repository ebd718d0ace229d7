"""Stands for the extension: importing this module gives the variant that the loader chose."""

import sys

from cuda.bench._loader import load_extension

sys.modules[__name__] = load_extension()
