# One sweep, built against this project and, if scripts/setup --deps-folder fetched it, the peer.
add_library(nvbench.gpu.race_kernels OBJECT race_kernels.cu)
nvbench_configure_target(nvbench.gpu.race_kernels)
set(race_sources race_sweep.cu $<TARGET_OBJECTS:nvbench.gpu.race_kernels>)
nvbench_add_gpu_program(race SOURCES ${race_sources} LIBRARIES nvbench::nvbench)

find_path(NVBench_RACE_PEER lib/libnvbench.so PATHS ${CMAKE_PREFIX_PATH} NO_DEFAULT_PATH
  PATH_SUFFIXES peer/cuda/bench/cu${CUDAToolkit_VERSION_MAJOR}/nvbench)
if(NVBench_RACE_PEER)
  add_executable(nvbench.gpu.race_peer ${race_sources})
  set_target_properties(nvbench.gpu.race_peer PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
  target_include_directories(nvbench.gpu.race_peer SYSTEM PRIVATE "${NVBench_RACE_PEER}/include")
  target_link_libraries(nvbench.gpu.race_peer PRIVATE "${NVBench_RACE_PEER}/lib/libnvbench.so")
  # The peer's library needs the driver's NVML, which the linker may not find.
  target_link_options(nvbench.gpu.race_peer PRIVATE LINKER:--allow-shlib-undefined)
  add_dependencies(nvbench.gpu nvbench.gpu.race_peer)
endif()
