#include "bindings.hpp"

NB_MODULE(_nvbench, module) {
  module.doc() = "The engine of cuda.bench.";
  nvbench::python::bind_results(module);
  nvbench::python::bind_tools(module);
}
