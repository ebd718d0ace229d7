# Builds the extension, and lays out an importable cuda.bench under this folder of the build.
find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)
set(Python_EXECUTABLE "${Python3_EXECUTABLE}")
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND "${Python_EXECUTABLE}" -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

# Each variant is a folder of the package: an installation prefix that also holds the extension.
set(variant cpu)
if(nvbench_has_cuda)
  set(variant cu${CUDAToolkit_VERSION_MAJOR})
endif()
set(package "${CMAKE_CURRENT_BINARY_DIR}/cuda/bench")

file(GLOB sources CONFIGURE_DEPENDS src/*.cpp)
nanobind_add_module(nvbench.extension NB_DOMAIN nvbench NOMINSIZE NB_SUPPRESS_WARNINGS ${sources})
nvbench_configure_target(nvbench.extension)
target_link_libraries(nvbench.extension PRIVATE nvbench.objects)
target_link_options(nvbench.extension PRIVATE LINKER:-z,nodelete)
set_target_properties(nvbench.extension PROPERTIES
  OUTPUT_NAME _nvbench
  LIBRARY_OUTPUT_DIRECTORY "${package}/${variant}")
set_target_properties(nvbench.extension nanobind-static PROPERTIES
  UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)

# Links, so that an edit needs no build.
file(GLOB_RECURSE modules CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/cuda/bench"
  cuda/bench/*.py cuda/bench/*.pyi cuda/bench/py.typed)
foreach(module IN LISTS modules)
  cmake_path(GET module PARENT_PATH folder)
  file(MAKE_DIRECTORY "${package}/${folder}")
  file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}/cuda/bench/${module}" "${package}/${module}" SYMBOLIC)
endforeach()

add_custom_target(nvbench.python ALL VERBATIM
  COMMAND "${CMAKE_COMMAND}" --install "${PROJECT_BINARY_DIR}" --prefix "${package}/${variant}" > install.log
  DEPENDS nvbench.extension nvbench nvbench.main nvbench.ctl nvbench.tool)

if(NVBench_ENABLE_TESTING)
  add_subdirectory(tests)
endif()
