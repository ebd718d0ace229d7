# Sets nvbench_version from the header, which is the one place that states it.
file(STRINGS "${CMAKE_CURRENT_LIST_DIR}/../nvbench/version.cuh" nvbench_version
     REGEX "^#define NVBENCH_VERSION_(MAJOR|MINOR|PATCH) ")
list(TRANSFORM nvbench_version REPLACE "^.* " "")
list(JOIN nvbench_version "." nvbench_version)
