#pragma once

#include <nvbench/model/output_request.hpp>
#include <nvbench/model/run_record.hpp>
#include <nvbench/report/text_sink.hpp>

#include <functional>

namespace nvbench::app {

/// Sends what `print` prints to an open file. Throws `std::system_error`.
void print_to(int file, const std::function<void(report::text_sink &)> &print);

/// Writes one whole report. If it throws, a file that was there before is as it was.
void write_output(const model::output_request &output, const model::results &results);

} // namespace nvbench::app
