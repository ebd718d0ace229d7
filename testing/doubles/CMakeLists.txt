add_subdirectory(standin)
# One unit each saves most of the time to compile and lint them. clang-tidy looks for its settings
# above the unit, which is in the build folder.
set_target_properties(nvbench.standin.model nvbench.standin.test PROPERTIES
  UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
configure_file(standin/.clang-tidy standin/.clang-tidy COPYONLY)

# Libraries that tests load into benchmarks. They stay in this folder, where no loader looks.
add_custom_target(nvbench.doubles)
function(nvbench_add_double name file_name)
  add_library(nvbench.double.${name} SHARED ${ARGN})
  add_dependencies(nvbench.doubles nvbench.double.${name})
  nvbench_configure_target(nvbench.double.${name})
  target_include_directories(nvbench.double.${name} PRIVATE "${PROJECT_SOURCE_DIR}" "${PROJECT_BINARY_DIR}/include")
  target_link_libraries(nvbench.double.${name} PRIVATE CUDA::toolkit)
  # Never sanitised, since wrappers load them too.
  target_compile_options(nvbench.double.${name} PRIVATE -O0 -fno-sanitize=all)
  target_link_options(nvbench.double.${name} PRIVATE -fno-sanitize=all)
  set_target_properties(nvbench.double.${name} PROPERTIES
    PREFIX "" OUTPUT_NAME ${file_name} SUFFIX ""
    LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
endfunction()

if(NOT NVBENCH_NO_NVTX)
  nvbench_add_double(nvtx nvtx_listener.so nvtx_listener.cpp)
endif()

if(NVBENCH_HAS_CUPTI)
  add_subdirectory(cupti)
endif()
