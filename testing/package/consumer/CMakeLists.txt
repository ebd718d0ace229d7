# A user's project. The tests choose its LANGUAGES, and where NVBench comes from.
cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES ${LANGUAGES})

if(OWN_FMT STREQUAL "before")
  include_directories(own_fmt/include)
  add_subdirectory(own_fmt)
endif()

set(settings "${CMAKE_BUILD_TYPE}|${CMAKE_CUDA_ARCHITECTURES}|${BUILD_SHARED_LIBS}")
if(NVBENCH_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(nvbench GIT_REPOSITORY "${NVBENCH_GIT_URL}" GIT_TAG main)
  FetchContent_MakeAvailable(nvbench)
else()
  find_package(nvbench 0.0 REQUIRED)
endif()
if(NOT settings STREQUAL "${CMAKE_BUILD_TYPE}|${CMAKE_CUDA_ARCHITECTURES}|${BUILD_SHARED_LIBS}")
  message(FATAL_ERROR "NVBench changed the host project's settings.")
endif()

if(OWN_FMT STREQUAL "after")
  add_subdirectory(own_fmt)
endif()

if("CXX" IN_LIST LANGUAGES)
  add_library(host_benchmarks OBJECT host.cpp)
  target_link_libraries(host_benchmarks PUBLIC nvbench::nvbench)

  add_executable(host crash.cpp)
  target_link_libraries(host PRIVATE host_benchmarks nvbench::main)

  add_executable(own_main own_main.cpp)
  target_link_libraries(own_main PRIVATE host_benchmarks nvbench::main)
  if(OWN_FMT)
    target_link_libraries(host PRIVATE fmt::fmt)
  endif()
endif()

if("CUDA" IN_LIST LANGUAGES)
  add_library(device_benchmarks OBJECT device.cu)
  target_link_libraries(device_benchmarks PUBLIC nvbench::main)

  foreach(program IN ITEMS device device_static_runtime)
    add_executable(${program})
    target_link_libraries(${program} PRIVATE device_benchmarks)
  endforeach()
  set_target_properties(device_static_runtime PROPERTIES CUDA_RUNTIME_LIBRARY Static)
endif()
