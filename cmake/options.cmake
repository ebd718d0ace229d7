# A plain variable of an option's name, set by a host project, wins over the option.
if(PROJECT_IS_TOP_LEVEL)
  option(BUILD_SHARED_LIBS "Build libnvbench as a shared library." ON)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build." FORCE)
  endif()
elseif(NOT DEFINED BUILD_SHARED_LIBS)
  # Not the cache, which would change the host project's own libraries.
  set(BUILD_SHARED_LIBS ON)
endif()

option(NVBench_ENABLE_EXAMPLES "Build the examples." OFF)
option(NVBench_ENABLE_TESTING "Build the tests, which need no GPU." OFF)
option(NVBench_ENABLE_DEVICE_TESTING "Also run the tests that need a GPU." OFF)
option(NVBench_ENABLE_INSTALL_RULES "Add the install rules." ${PROJECT_IS_TOP_LEVEL})
option(NVBench_ENABLE_WERROR "Treat warnings in the project's own code as errors." OFF)
