find_package(CUDAToolkit REQUIRED)
find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(CLI11 REQUIRED)

# Header-only and private: nothing of them shows in our headers or link interface.
add_library(nvbench.third_party INTERFACE)
target_link_libraries(nvbench.third_party INTERFACE fmt::fmt-header-only nlohmann_json::nlohmann_json CLI11::CLI11)
