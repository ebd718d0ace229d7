nvbench_find_googletest()
include(GoogleTest)

add_subdirectory(standin)
add_subdirectory(unit)
add_subdirectory(end_to_end)
add_subdirectory(speed)
add_subdirectory(gpu)
# These install this build, and link it to programs that are not sanitised.
if(NVBench_ENABLE_INSTALL_RULES AND BUILD_SHARED_LIBS AND NOT NVBench_SANITIZE)
  add_subdirectory(package)
endif()
