"""How the extension tells of an exception."""

import traceback

from cuda.bench._nvbench import StopRunnerLoop


def _encodable(text: str) -> str:
    return text.encode(errors="backslashreplace").decode()


def summarize(error: BaseException) -> str:
    """One line, for the log and the reports."""
    if isinstance(error, StopRunnerLoop):
        return _encodable(str(error)) or "The benchmark stopped the run."
    text = f"{type(error).__name__}: {error}".removesuffix(": ")
    for frame, line in list(traceback.walk_tb(error.__traceback__))[-1:]:
        text += f" ({frame.f_code.co_filename}:{line})"
    return _encodable(text)


def in_full(error: BaseException) -> str:
    return _encodable("".join(traceback.format_exception(error)).rstrip())
