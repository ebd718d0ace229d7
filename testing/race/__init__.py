"""The race against NVIDIA's NVBench, which scripts/race starts."""
