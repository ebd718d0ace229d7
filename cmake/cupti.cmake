# Only CUPTI's headers are needed to build: its library is loaded on first use.
option(NVBench_ENABLE_CUPTI "Support counters and kernel times, if the toolkit has CUPTI." ON)

set(NVBENCH_HAS_CUPTI OFF)
if(NOT NVBench_ENABLE_CUPTI OR NOT nvbench_has_cuda)
  return()
endif()

# Only this toolkit's copy, since CUPTI must match the runtime.
find_path(NVBench_CUPTI_INCLUDE_DIR cupti_range_profiler.h
  PATHS ${CUDAToolkit_INCLUDE_DIRS} "${CUDAToolkit_BIN_DIR}/../extras/CUPTI/include"
  NO_DEFAULT_PATH
  DOC "The folder of CUPTI's headers")
if(NOT EXISTS "${NVBench_CUPTI_INCLUDE_DIR}/cupti_range_profiler.h")
  message(STATUS "NVBench: no counters or kernel times, which need CUPTI 12.6 Update 2 or later")
  return()
endif()

set(NVBENCH_HAS_CUPTI ON)
set(nvbench_cupti_name libcupti.so.${CUDAToolkit_VERSION_MAJOR})
find_path(nvbench_cupti_folder ${nvbench_cupti_name}
  PATHS "${NVBench_CUPTI_INCLUDE_DIR}/../lib64" "${NVBench_CUPTI_INCLUDE_DIR}/../lib"
        "${CUDAToolkit_LIBRARY_DIR}"
  NO_DEFAULT_PATH NO_CACHE)
if(NOT nvbench_cupti_folder)
  set(nvbench_cupti_folder "${CUDAToolkit_LIBRARY_DIR}")
endif()
target_include_directories(nvbench.third_party SYSTEM INTERFACE "${NVBench_CUPTI_INCLUDE_DIR}")
target_compile_definitions(nvbench.third_party INTERFACE
  "NVBENCH_CUPTI_PATH=\"${nvbench_cupti_folder}/${nvbench_cupti_name}\"")
