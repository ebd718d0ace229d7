set(environment "NVBENCH_BIN=${PROJECT_BINARY_DIR}/bin")
if(nvbench_has_cuda)
  list(APPEND environment "NVBENCH_STANDIN_LIBRARY=$<TARGET_FILE:nvbench.standin>")
  add_library(nvbench.test.python_kernels MODULE doubles/kernels.cu)
  nvbench_configure_target(nvbench.test.python_kernels)
  target_link_libraries(nvbench.test.python_kernels PRIVATE nvbench)
  set_target_properties(nvbench.test.python_kernels PROPERTIES OUTPUT_NAME kernels
    LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}" CUDA_VISIBILITY_PRESET default)
endif()

file(GLOB test_files CONFIGURE_DEPENDS test_*.py)
foreach(file IN LISTS test_files)
  cmake_path(GET file STEM name)
  string(REGEX REPLACE "^test_" "python." name "${name}")
  add_test(NAME ${name} COMMAND "${Python_EXECUTABLE}" -B -m pytest -q -p no:cacheprovider "${file}")
  # The cost starts these before the short tests, which then fill the cores to the end.
  set_tests_properties(${name} PROPERTIES LABELS python COST 10 TIMEOUT 600 ENVIRONMENT "${environment}")
endforeach()
