#include <nvbench/model/host.hpp>

namespace nvbench::model {

__attribute__((weak)) host *embedding_host() { return nullptr; }

} // namespace nvbench::model
