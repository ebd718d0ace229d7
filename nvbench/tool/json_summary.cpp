#include <nvbench/tool/json_summary.hpp>

#include <nvbench/app/exit_status.hpp>
#include <nvbench/report/markdown.hpp>

namespace nvbench::tool {

int json_summary(const invocation &call) {
  const auto output =
      output_flag(model::output_format::markdown, "Write to this file instead of stdout.");
  auto given = read_arguments(call, {"[-o OUT] FILE",
                                     "Prints the tables of a JSON result as Markdown.\n",
                                     {{"Output", {output}}}});
  if (!given) {
    return app::exit_status::success;
  }
  const auto &file = only_file(call, *given);
  given->options.is_quiet = !given->options.outputs.empty();
  const auto request = plan_outputs(given->options, {file});
  report::read_options tables_only;
  tables_only.reads_side_files = false;
  const auto results = read_input(file, tables_only);
  write_text(request.outputs.front().destination, [&](report::text_sink &out) {
    report::write_markdown_results(out, results.view(), false);
  });
  return app::exit_status::success;
}

} // namespace nvbench::tool
