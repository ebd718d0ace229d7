#include <nvbench/tool/show.hpp>

#include <nvbench/app/exit_status.hpp>

namespace nvbench::tool {

int show(const invocation &call) {
  const auto given = read_arguments(call, {"FILE [OPTIONS]",
                                           "Writes a JSON result, ours or NVBench's, as the "
                                           "benchmark would have. FILE may be - for stdin.\n",
                                           {cli::output_flags()}});
  if (!given) {
    return app::exit_status::success;
  }
  const auto &file = only_file(call, *given);
  const auto request = plan_outputs(given->options, {file});
  return write_outputs(request, read_input(file).view());
}

} // namespace nvbench::tool
