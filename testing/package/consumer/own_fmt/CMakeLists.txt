# Has the targets of a host project's fmt, and is of no use to NVBench.
add_library(fmt INTERFACE)
target_include_directories(fmt INTERFACE include)
add_library(fmt::fmt ALIAS fmt)
add_library(fmt::fmt-header-only ALIAS fmt)
