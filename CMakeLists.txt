cmake_minimum_required(VERSION 3.25)

include("${CMAKE_CURRENT_LIST_DIR}/cmake/version.cmake")
# Left alone, CMake would build the framework's three small kernels for one old architecture.
if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  set(CMAKE_CUDA_ARCHITECTURES all-major)
endif()
project(NVBench VERSION ${nvbench_version} LANGUAGES CXX CUDA)

include(cmake/options.cmake)
include(cmake/dependencies.cmake)
include(cmake/targets.cmake)
include(cmake/build_info.cmake)

add_subdirectory(nvbench)
if(NVBench_ENABLE_EXAMPLES)
  add_subdirectory(examples)
endif()
if(NVBench_ENABLE_TESTING)
  enable_testing()
  add_subdirectory(testing)
endif()
