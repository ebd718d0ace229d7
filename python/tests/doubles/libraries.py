"""Doubles of the little that cuda.bench asks of PyTorch and CuPy, on the stand-in runtime."""

import ctypes
import os
import sys
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

runtime = ctypes.CDLL(None)
_kernels = ctypes.CDLL(Path(os.environ["NVBENCH_BIN"]).parent / "python/tests/libkernels.so")


def sleep_on(handle, microseconds):
    _kernels.sleep_on(ctypes.c_void_p(handle), ctypes.c_double(microseconds * 1e-6))


def work_on(handle):
    """Unlike a sleep, it follows the stand-in's clock and drift."""
    _kernels.work_on(ctypes.c_void_p(handle))


def fault_on(handle):
    _kernels.fault_on(ctypes.c_void_p(handle))


def join(waiting, awaited):
    event = ctypes.c_void_p()
    assert runtime.cudaEventCreate(ctypes.byref(event)) == 0
    assert runtime.cudaEventRecord(event, ctypes.c_void_p(awaited)) == 0
    assert runtime.cudaStreamWaitEvent(ctypes.c_void_p(waiting), event, 0) == 0


def synchronize():
    assert runtime.cudaDeviceSynchronize() == 0


def current_device():
    device = ctypes.c_int()
    assert runtime.cudaGetDevice(ctypes.byref(device)) == 0
    return device.value


class Stream:
    def __init__(self, blocking=False):
        handle = ctypes.c_void_p()
        assert runtime.cudaStreamCreateWithFlags(ctypes.byref(handle), int(not blocking)) == 0
        self.handle = handle.value

    def __cuda_stream__(self):
        return 0, self.handle


class Library:
    """Has a current stream, at first the legacy one, and launches on it."""

    handle = 0

    def sleep(self, microseconds):
        sleep_on(self.handle, microseconds)

    @contextmanager
    def ExternalStream(self, handle):
        former, self.handle = self.handle, handle
        try:
            yield
        finally:
            self.handle = former


class Torch(Library):
    has_started = True
    current_device = staticmethod(current_device)

    def __init__(self):
        sys.modules["torch.cuda"] = self

    def stream(self, external):
        return external

    def is_initialized(self):
        return self.has_started

    def current_stream(self, device):
        assert self.has_started and device == current_device()
        return SimpleNamespace(cuda_stream=self.handle)


class Cupy(Library):
    def __init__(self):
        sys.modules["cupy.cuda"] = self

    def get_current_stream(self):
        return SimpleNamespace(ptr=self.handle)
