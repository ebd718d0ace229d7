# The stand-in CUDA runtime (docs/contributing/standin.md). Works alone or through add_subdirectory.
cmake_minimum_required(VERSION 3.20)

if(CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
  project(nvbench_standin LANGUAGES CXX)
  if(NVBench_ENABLE_TESTING)
    enable_testing()
  endif()
endif()

# Spelled out on the command line, where clang-tidy reads it.
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_EXTENSIONS OFF)

find_package(Threads REQUIRED)
find_path(NVBench_STANDIN_CUDA_INCLUDE_DIR cuda_runtime_api.h
  HINTS ${CUDAToolkit_INCLUDE_DIRS} ${CUDAToolkit_ROOT} ENV CUDAToolkit_ROOT ENV CUDA_HOME
  PATHS /usr/local/cuda
  PATH_SUFFIXES include "targets/${CMAKE_SYSTEM_PROCESSOR}-linux/include" targets/sbsa-linux/include
  DOC "The CUDA headers that the stand-in runtime is built with"
  REQUIRED)
set(cuda_headers "${NVBench_STANDIN_CUDA_INCLUDE_DIR}")
set(generated "${CMAKE_CURRENT_BINARY_DIR}/generated")
get_filename_component(repository "${CMAKE_CURRENT_SOURCE_DIR}/../../.." ABSOLUTE)

include(generate.cmake)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${cuda_headers}/cuda_runtime_api.h")
standin_read_major_version("${cuda_headers}" cuda_major)
standin_generate_error_names("${cuda_headers}" "${generated}/standin_error_names.inc")
standin_generate_unsupported("${cuda_headers}" "${generated}/unsupported.cpp")
standin_generate_version_script(libcudart.so.${cuda_major} "${generated}/exports.map")

# The model apart from the library, so that its tests can restart it with other settings.
add_library(nvbench.standin.model OBJECT
  allocations.cpp
  api_device.cpp
  api_driver.cpp
  api_error.cpp
  api_event.cpp
  api_graph.cpp
  api_launch.cpp
  api_memory.cpp
  api_per_thread.cpp
  api_stream.cpp
  api_transfer.cpp
  counts.cpp
  hardware.cpp
  modules.cpp
  power_meter.cpp
  process.cpp
  runtime.cpp
  settings.cpp
  timeline.cpp
  workload.cpp)
target_include_directories(nvbench.standin.model
  PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}" "${repository}" PRIVATE "${generated}")
target_include_directories(nvbench.standin.model SYSTEM PUBLIC "${cuda_headers}")
target_link_libraries(nvbench.standin.model PUBLIC Threads::Threads)

add_library(nvbench.standin SHARED "${generated}/unsupported.cpp")
target_link_libraries(nvbench.standin PRIVATE nvbench.standin.model)
target_link_options(nvbench.standin PRIVATE -fno-sanitize=all
  "-Wl,--version-script=${generated}/exports.map" LINKER:-Bsymbolic LINKER:--no-undefined)
# In a folder of its own and with no libcudart.so beside it, so that no linker picks it up.
set_target_properties(nvbench.standin PROPERTIES
  OUTPUT_NAME cudart
  SUFFIX .so.${cuda_major}
  LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/runtime"
  LINK_DEPENDS "${generated}/exports.map")

# scripts/on-standin looks for it beside the runtime.
add_library(nvbench.standin.nvml SHARED nvml.cpp nvml_header_check.cpp)
add_dependencies(nvbench.standin nvbench.standin.nvml)
target_include_directories(nvbench.standin.nvml PRIVATE "${repository}")
target_include_directories(nvbench.standin.nvml SYSTEM PRIVATE "${cuda_headers}")
target_link_libraries(nvbench.standin.nvml PRIVATE ${CMAKE_DL_LIBS})
target_link_options(nvbench.standin.nvml PRIVATE -fno-sanitize=all)
set_target_properties(nvbench.standin.nvml PROPERTIES
  OUTPUT_NAME nvidia-ml
  SUFFIX .so.1
  LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/runtime")

set(warnings -Wall -Wextra -Wshadow -Wconversion)
foreach(target IN ITEMS nvbench.standin.model nvbench.standin nvbench.standin.nvml)
  # Always optimised, since its own time is part of every CPU time. Never sanitised, since it is
  # also preloaded into shells and other wrappers.
  target_compile_options(${target} PRIVATE
    -O2 -fno-sanitize=all -fno-semantic-interposition ${warnings})
  set_target_properties(${target} PROPERTIES
    POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET default)
endforeach()

if(NVBench_ENABLE_TESTING)
  add_subdirectory(tests)
endif()
