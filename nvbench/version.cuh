#pragma once

// The build reads the project's version from these three lines.
#define NVBENCH_VERSION_MAJOR 0
#define NVBENCH_VERSION_MINOR 1
#define NVBENCH_VERSION_PATCH 0

/// The version as one number: 1.2.3 is 10203.
#define NVBENCH_VERSION                                                                            \
  (NVBENCH_VERSION_MAJOR * 10000 + NVBENCH_VERSION_MINOR * 100 + NVBENCH_VERSION_PATCH)
