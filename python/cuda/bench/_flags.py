"""A script's own command-line flags."""

from collections.abc import Sequence
from typing import Generic, TypeVar

from cuda.bench import _nvbench

_Value = TypeVar("_Value", bool, int, float, str)


class Flag(Generic[_Value]):
    """A flag that `--help` lists and the results record. `name` has no dashes in front.

    It has the type of `default`; False makes a switch. `bounds` are the least and the most of a
    number, and `choices` are a string's.
    """

    def __init__(
        self,
        name: str,
        default: _Value,
        help: str,
        *,
        bounds: tuple[_Value, _Value] | None = None,
        choices: Sequence[str] = (),
    ) -> None:
        self._type: type[_Value] = type(default)
        if default is True:
            raise ValueError(f"The switch --{name} is off unless given, so its default is False.")
        self._name = name
        limits = bounds and (self._type(bounds[0]), self._type(bounds[1]))
        _nvbench.declare_flag(name, default, help, limits, choices)

    def get(self) -> _Value:
        """Its value in the latest run."""
        values = _nvbench.flag_values()
        if self._name not in values:
            raise _nvbench.NVBenchRuntimeError(
                f"The flag --{self._name} has no value until run_all_benchmarks has read the "
                "command line; read it in a benchmark."
            )
        return self._type(values[self._name])
