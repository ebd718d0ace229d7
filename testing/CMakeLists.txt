find_package(GTest REQUIRED)
include(GoogleTest)

add_subdirectory(standin)
add_subdirectory(unit)
add_subdirectory(end_to_end)
add_subdirectory(speed)
add_subdirectory(gpu)
