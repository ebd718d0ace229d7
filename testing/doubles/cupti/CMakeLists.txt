# A test double of CUPTI for the stand-in runtime (docs/standin.md). Tests put this folder first in
# LD_LIBRARY_PATH.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
nvbench_add_double(cupti ${nvbench_cupti_name} ${sources})
target_link_libraries(nvbench.double.cupti
  PRIVATE nvbench.third_party Threads::Threads ${CMAKE_DL_LIBS})
set_target_properties(nvbench.double.cupti PROPERTIES UNITY_BUILD ON)

# The real library, which the double asks about metrics, needs these.
foreach(name IN ITEMS libnvperf_host.so libnvperf_target.so)
  file(CREATE_LINK "${nvbench_cupti_folder}/${name}" "${CMAKE_CURRENT_BINARY_DIR}/${name}" SYMBOLIC)
endforeach()
