find_package(Python3 REQUIRED COMPONENTS Interpreter)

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

file(GLOB test_files CONFIGURE_DEPENDS test_*.py)
foreach(file IN LISTS test_files)
  cmake_path(GET file STEM name)
  string(REGEX REPLACE "^test_" "package." name "${name}")
  add_test(NAME ${name} COMMAND "${Python3_EXECUTABLE}" -B -m pytest -q -p no:cacheprovider "${file}")
  # The cost starts these long tests first.
  set_tests_properties(${name} PROPERTIES
    LABELS package COST 100 TIMEOUT 900 ENVIRONMENT "${environment}")
endforeach()
