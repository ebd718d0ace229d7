find_package(Python3 REQUIRED COMPONENTS Interpreter)

function(nvbench_add_test_program name)
  list(TRANSFORM ARGN PREPEND programs/)
  add_executable(nvbench.test.${name} ${ARGN})
  nvbench_configure_target(nvbench.test.${name})
  target_link_libraries(nvbench.test.${name} PRIVATE nvbench::main)
  # Optimising these takes far longer than it saves.
  target_compile_options(nvbench.test.${name} PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:-O0>")
endfunction()

set(environment "NVBENCH_BIN=${PROJECT_BINARY_DIR}/bin" "NVBENCH_SANITIZE=${NVBench_SANITIZE}")
if(nvbench_has_cuda)
  nvbench_add_test_program(device device.cu device_api.cu)
  list(APPEND environment "NVBENCH_STANDIN_LIBRARY=$<TARGET_FILE:nvbench.standin>")
endif()
nvbench_add_test_program(host host.cpp host_api.cpp host_faults.cpp host_nvtx.cpp)
nvbench_add_test_program(mains mains.cpp)
nvbench_add_test_program(sweeps sweeps.cpp)
nvbench_add_test_program(set_up set_up.cpp)

file(GLOB test_files CONFIGURE_DEPENDS test_*.py)
foreach(file IN LISTS test_files)
  cmake_path(GET file STEM name)
  string(REGEX REPLACE "^test_" "end_to_end." name "${name}")
  add_test(NAME ${name} COMMAND "${Python3_EXECUTABLE}" -B -m pytest -q -p no:cacheprovider "${file}")
  set_tests_properties(${name} PROPERTIES
    LABELS end_to_end
    TIMEOUT 600
    ENVIRONMENT "${environment}")
endforeach()
