"""What scripts/gpu-check runs. See docs/gpu-check.md."""
