# The projects that these tests configure use this build's tools.
set(environment
  "CMAKE_COMMAND=${CMAKE_COMMAND}"
  "CMAKE_GENERATOR=${CMAKE_GENERATOR}"
  "CXX=${CMAKE_CXX_COMPILER}"
  "CUDACXX=${CMAKE_CUDA_COMPILER}"
  "CUDAToolkit_ROOT=${CUDAToolkit_BIN_DIR}/.."
  "NVBENCH_BUILD=${PROJECT_BINARY_DIR}"
  "NVBENCH_CUDA_INCLUDE=${NVBench_STANDIN_CUDA_INCLUDE_DIR}"
  "NVBENCH_STANDIN_LIBRARY=$<TARGET_FILE:nvbench.standin>")

# The cost starts these long tests first.
nvbench_add_pytests(package COST 100 TIMEOUT 900)
