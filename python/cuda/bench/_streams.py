"""Where the libraries that the process has loaded send their work. None is imported here."""

import sys
from typing import Any

_LEGACY_STREAM = 0


def _torch_cuda() -> Any:
    """`torch.cuda`, if PyTorch has used a GPU. Asking for its stream sooner would start it."""
    module = sys.modules.get("torch.cuda")
    return module if module is not None and module.is_initialized() else None


def current_device() -> int | None:
    """PyTorch may not have told CUDA of its device yet. Other libraries use CUDA's current one."""
    return int(torch_cuda.current_device()) if (torch_cuda := _torch_cuda()) else None


def current_streams(device: int) -> list[int]:
    """The handle of each library's stream on `device`, which is the current one."""
    handles = []
    if torch_cuda := _torch_cuda():
        handles.append(int(torch_cuda.current_stream(device).cuda_stream))
    if cupy_cuda := sys.modules.get("cupy.cuda"):
        handles.append(int(cupy_cuda.get_current_stream().ptr))
    if "numba.cuda" in sys.modules:
        handles.append(_LEGACY_STREAM)  # It has no notion of a current stream.
    return handles


def handle_of(stream: Any) -> int:
    if protocol := getattr(stream, "__cuda_stream__", None):
        version, handle = protocol() if callable(protocol) else protocol
        if version != 0:
            raise ValueError(f"Version {version} of __cuda_stream__ is not known; only 0 is.")
        return int(handle)
    # Streams of PyTorch and CuPy from before that protocol. CuPy's pointers have a `ptr` too.
    for name in ("cuda_stream", "ptr"):
        if hasattr(stream, name) and hasattr(stream, "wait_event"):
            return int(getattr(stream, name))
    raise TypeError(f"A stream must have __cuda_stream__, which a {type(stream).__name__} lacks.")
