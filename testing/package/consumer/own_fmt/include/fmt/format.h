#error "This is the host project's fmt, which NVBench must not use."
