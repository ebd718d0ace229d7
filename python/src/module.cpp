#include "bindings.hpp"

NB_MODULE(_nvbench, module) { module.doc() = "The engine of cuda.bench."; }
