file(GLOB sources CONFIGURE_DEPENDS */*_test.cpp)
add_executable(nvbench.test.unit ${sources})
nvbench_configure_target(nvbench.test.unit)
target_link_libraries(nvbench.test.unit PRIVATE nvbench.objects GTest::gmock GTest::gtest_main)
target_compile_definitions(nvbench.test.unit PRIVATE NVBENCH_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
# Optimising tests takes far longer than it saves.
target_compile_options(nvbench.test.unit PRIVATE -O0)
gtest_discover_tests(nvbench.test.unit TEST_PREFIX "unit." DISCOVERY_MODE PRE_TEST)
