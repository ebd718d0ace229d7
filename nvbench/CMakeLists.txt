file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *.cpp *.cu)
list(FILTER sources EXCLUDE REGEX "^app/default_main\\.cpp$|^tool/")
if(NOT nvbench_has_cuda)
  list(FILTER sources EXCLUDE REGEX "\\.cu$")
  target_include_directories(nvbench.third_party INTERFACE gpu/no_cuda)
endif()
nvbench_write_build_info("${CMAKE_CURRENT_BINARY_DIR}/build_info.cpp")
include(report/html/page/embed.cmake)
nvbench_write_page_text("${CMAKE_CURRENT_BINARY_DIR}/page_text.cpp")
list(APPEND sources "${CMAKE_CURRENT_BINARY_DIR}/build_info.cpp" "${CMAKE_CURRENT_BINARY_DIR}/page_text.cpp")
set(generated_includes "${PROJECT_BINARY_DIR}/include")
configure_file(detail/features.cuh.in "${generated_includes}/nvbench/detail/features.cuh")

# The unit tests link these objects, to reach what the shared library hides.
add_library(nvbench.objects OBJECT ${sources})
nvbench_configure_target(nvbench.objects)
target_compile_features(nvbench.objects PUBLIC cxx_std_17)
target_include_directories(nvbench.objects PUBLIC "${PROJECT_SOURCE_DIR}" "${generated_includes}")
target_link_libraries(nvbench.objects
  PUBLIC nvbench.third_party ${nvbench_shared_runtime} Threads::Threads rt ${CMAKE_DL_LIBS})
list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/cmake")
find_package(LibElf QUIET)
if(LibElf_FOUND)
  target_include_directories(nvbench.objects SYSTEM PRIVATE "${LibElf_INCLUDE_DIR}")
  target_compile_definitions(nvbench.objects PRIVATE NVBENCH_HAS_LIBELF)
else()
  message(STATUS "NVBench: there is no libelf.h, so device code cannot be read or compared")
endif()
# Most of a file's compile time goes on fmt and the standard headers, so each layer is one unit.
foreach(source IN LISTS sources)
  # CUPTI's calls are a unit of their own, which tests replace by one built on other headers.
  if(source MATCHES "^gpu/cupti/")
    set_source_files_properties("${source}" PROPERTIES UNITY_GROUP cupti)
  elseif(source MATCHES "^([a-z_]+)/.*\\.cpp$")
    set_source_files_properties("${source}" PROPERTIES UNITY_GROUP ${CMAKE_MATCH_1})
  endif()
endforeach()
# Its chains must stay in registers in every build type.
set_source_files_properties(measure/cpu_clock.cpp PROPERTIES
  COMPILE_OPTIONS "-O2;-fno-sanitize=all" SKIP_UNITY_BUILD_INCLUSION ON)
set_target_properties(nvbench.objects PROPERTIES
  UNITY_BUILD ON
  UNITY_BUILD_MODE GROUP
  POSITION_INDEPENDENT_CODE ON
  CXX_VISIBILITY_PRESET hidden
  CUDA_VISIBILITY_PRESET hidden
  VISIBILITY_INLINES_HIDDEN ON)

add_library(nvbench $<TARGET_OBJECTS:nvbench.objects>)
add_library(nvbench::nvbench ALIAS nvbench)
nvbench_configure_target(nvbench)
# A host knows no features of a language that it has not enabled itself, and would be refused.
target_compile_features(nvbench PRIVATE cxx_std_17 INTERFACE
  "$<$<BOOL:$<CXX_COMPILER_ID>>:cxx_std_17>" "$<$<BOOL:$<CUDA_COMPILER_ID>>:cuda_std_17>")
target_include_directories(nvbench PUBLIC
  "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>" "$<BUILD_INTERFACE:${generated_includes}>")
# A program gets the shared CUDA runtime unless it asks for the static one. Ours comes first on the
# link line, so the static one that CMake adds by default goes unused.
set(wants_static_runtime "$<STREQUAL:$<UPPER_CASE:$<TARGET_PROPERTY:CUDA_RUNTIME_LIBRARY>>,STATIC>")
target_link_libraries(nvbench
  PUBLIC "$<IF:${wants_static_runtime},${nvbench_static_runtime},${nvbench_shared_runtime}>"
  PRIVATE pthread rt ${CMAKE_DL_LIBS}) # A host with no C++ could not find Threads.
# Its exit and signal handlers must outlive a dlclose.
target_link_options(nvbench PRIVATE LINKER:-z,nodelete)

# Static, so that the linker takes this `main` only for a program that has none.
add_library(nvbench.main STATIC app/default_main.cpp)
add_library(nvbench::main ALIAS nvbench.main)
nvbench_configure_target(nvbench.main)
target_link_libraries(nvbench.main PUBLIC nvbench)
set_target_properties(nvbench.main PROPERTIES
  OUTPUT_NAME nvbench_main
  EXPORT_NAME main
  POSITION_INDEPENDENT_CODE ON)

add_executable(nvbench.ctl $<TARGET_OBJECTS:nvbench.main>)
add_executable(nvbench::ctl ALIAS nvbench.ctl)
nvbench_configure_target(nvbench.ctl)
target_link_libraries(nvbench.ctl PRIVATE nvbench)
set_target_properties(nvbench.ctl PROPERTIES OUTPUT_NAME nvbench-ctl EXPORT_NAME ctl)

if(NVBench_ENABLE_INSTALL_RULES)
  install(TARGETS nvbench nvbench.main EXPORT nvbench-targets
    INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
  install(TARGETS nvbench.ctl EXPORT nvbench-programs)
  install(DIRECTORY "${generated_includes}/" TYPE INCLUDE)
endif()

add_subdirectory(tool)
