"""The `%%nvbench` cell magic, which `%load_ext cuda.bench` registers."""
