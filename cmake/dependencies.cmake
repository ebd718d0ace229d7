# Each library comes from the first of: its installed CMake package, its bare files under a folder
# on CMAKE_PREFIX_PATH, and a pinned download.
include(FetchContent)

find_package(Threads REQUIRED)

# FetchContent's own download would retry for minutes with no network, and end in pages of log.
function(nvbench_download_archive package url sha256 archive)
  if(EXISTS "${archive}")
    file(SHA256 "${archive}" found)
    if(found STREQUAL sha256)
      return()
    endif()
  endif()
  file(DOWNLOAD "${url}" "${archive}" STATUS status INACTIVITY_TIMEOUT 60)
  list(POP_FRONT status code)
  if(NOT code EQUAL 0)
    message(FATAL_ERROR "${package} is not installed, and ${url} could not be fetched: ${status}. "
      "Install it (scripts/setup build does, on Debian or Ubuntu), or add a folder that holds its "
      "headers to CMAKE_PREFIX_PATH.")
  endif()
endfunction()

# Sets `folder_variable` to the unpacked archive. The archive's own CMake code is not run, so it
# adds no targets and no install rules.
function(nvbench_download package url sha256 folder_variable)
  string(TOLOWER "nvbench_${package}" name)
  message(STATUS "NVBench: ${package} is not installed, so it is fetched")
  string(TOUPPER "FETCHCONTENT_SOURCE_DIR_${name}" given_folder)
  if(NOT ${given_folder} AND NOT FETCHCONTENT_FULLY_DISCONNECTED)
    cmake_path(GET url FILENAME file_name)
    set(archive "${FETCHCONTENT_BASE_DIR}/${name}-${file_name}")
    nvbench_download_archive(${package} "${url}" ${sha256} "${archive}")
    set(url "${archive}")
  endif()
  FetchContent_Declare(${name} URL "${url}" URL_HASH SHA256=${sha256} SOURCE_SUBDIR no-such-folder)
  FetchContent_MakeAvailable(${name})
  set(${folder_variable} "${${name}_SOURCE_DIR}" PARENT_SCOPE)
endfunction()

# Header-only and private: nothing of them shows in our headers or link interface.
add_library(nvbench.third_party INTERFACE)

# Where it can be, HEADER is one that copies older than `version` lack.
function(nvbench_use_headers package version)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "HEADER;URL;SHA256" TARGETS)
  list(GET arg_TARGETS 0 header_target)

  # Targets that exist already are the host project's, and may be of any version.
  set(is_taken FALSE)
  foreach(target IN LISTS arg_TARGETS)
    if(TARGET ${target})
      set(is_taken TRUE)
    endif()
  endforeach()
  if(NOT is_taken)
    set(CMAKE_FIND_PACKAGE_TARGETS_GLOBAL OFF)
    set(hosts_choice "$CACHE{${package}_DIR}")
    find_package(${package} ${version} CONFIG QUIET)
    # The host's own find_package must not inherit our answer.
    if(NOT PROJECT_IS_TOP_LEVEL)
      set(${package}_DIR "${hosts_choice}" CACHE PATH "The folder of ${package}'s package." FORCE)
    endif()
    if(TARGET ${header_target})
      target_link_libraries(nvbench.third_party INTERFACE ${header_target})
      return()
    endif()
  endif()

  find_path(nvbench_headers "${arg_HEADER}" NO_CACHE)
  if(NOT nvbench_headers)
    nvbench_download(${package} "${arg_URL}" ${arg_SHA256} sources)
    set(nvbench_headers "${sources}/include")
  endif()
  target_include_directories(nvbench.third_party SYSTEM INTERFACE "${nvbench_headers}")
endfunction()

nvbench_use_headers(fmt 9
  TARGETS fmt::fmt-header-only fmt::fmt
  HEADER fmt/std.h
  URL https://github.com/fmtlib/fmt/archive/refs/tags/11.2.0.tar.gz
  SHA256 bc23066d87ab3168f27cef3e97d545fa63314f5c79df5ea444d41d56f962c6af)
nvbench_use_headers(nlohmann_json 3.11
  TARGETS nlohmann_json::nlohmann_json
  HEADER nlohmann/detail/abi_macros.hpp
  URL https://github.com/nlohmann/json/releases/download/v3.11.3/json.tar.xz
  SHA256 d6c65aca6b1ed68e7a182f4757257b107ae403032760ed6ef121c9d55e81757d)
nvbench_use_headers(CLI11 2.1
  TARGETS CLI11::CLI11
  HEADER CLI/CLI.hpp
  URL https://github.com/CLIUtils/CLI11/archive/refs/tags/v2.5.0.tar.gz
  SHA256 17e02b4cddc2fa348e5dbdbb582c59a3486fa2b2433e70a0c3bacb871334fd55)

# In a static build, the linker would merge our copies' inline functions with those of a host's
# other version. So ours get namespaces of their own; nlohmann_json's carries its version already.
set(definitions
  FMT_HEADER_ONLY=1
  "FMT_BEGIN_NAMESPACE=namespace fmt { inline namespace nvbench_copy {"
  "FMT_END_NAMESPACE=}}"
  CLI=nvbench_cli11)
target_compile_definitions(nvbench.third_party INTERFACE "$<$<COMPILE_LANGUAGE:CXX>:${definitions}>")

function(nvbench_find_googletest)
  find_package(GTest CONFIG QUIET)
  if(NOT TARGET GTest::gmock)
    find_path(googletest_sources googlemock/CMakeLists.txt NO_CACHE
      PATHS ${CMAKE_PREFIX_PATH} ENV CMAKE_PREFIX_PATH PATH_SUFFIXES src/googletest)
    if(NOT googletest_sources)
      nvbench_download(GTest
        https://github.com/google/googletest/releases/download/v1.15.2/googletest-1.15.2.tar.gz
        7b42b4d6ed48810c5362c265a17faebe90dc2373c885e5216439d37927f02926 googletest_sources)
    endif()
    set(BUILD_SHARED_LIBS OFF)
    set(INSTALL_GTEST OFF CACHE BOOL "Install GoogleTest.")
    add_subdirectory("${googletest_sources}" googletest EXCLUDE_FROM_ALL SYSTEM)
  endif()
endfunction()
