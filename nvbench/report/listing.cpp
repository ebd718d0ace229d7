#include <nvbench/report/listing.hpp>

#include <nvbench/report/escape.hpp>

namespace nvbench::report {
namespace {

void write_device(text_sink &out, const model::device_record &device) {
  constexpr std::int64_t mega = 1'000'000;
  constexpr std::int64_t kibi = 1024;
  const auto get = [&](std::string_view key) { return device.properties.get_int64(key); };
  out.print("## [{}] {}\n", device.id, markdown_code(device.name));
  out.print("* SM Version: {} (PTX Version: {})\n", get("sm_version"), get("ptx_version"));
  out.print("* Number of SMs: {}\n", get("number_of_sms"));
  out.print("* SM Default Clock Rate: {} MHz\n", get("sm_default_clock_rate") / mega);
  out.print("* Global Memory: {} MiB Total\n", get("global_memory_size") / kibi / kibi);
  out.print("* Global Memory Bus Peak: {} GB/sec ({}-bit DDR @{}MHz)\n",
            get("global_memory_bus_bandwidth") / mega / 1000, get("global_memory_bus_width"),
            get("global_memory_bus_peak_clock_rate") / mega);
  out.print("* Max Shared Memory: {} KiB/SM, {} KiB/Block\n", get("shared_memory_per_sm") / kibi,
            get("shared_memory_per_block") / kibi);
  out.print("* L2 Cache Size: {} KiB\n", get("l2_cache_size") / kibi);
  out.print("* Maximum Active Blocks: {}/SM\n", get("max_blocks_per_sm"));
  out.print("* Maximum Active Threads: {}/SM, {}/Block\n", get("max_threads_per_sm"),
            get("max_threads_per_block"));
  out.print("* Available Registers: {}/SM, {}/Block\n", get("registers_per_sm"),
            get("registers_per_block"));
  out << "* ECC Enabled: " << (device.has_ecc ? "Yes" : "No") << "\n\n";
}

void write_axis(text_sink &out, const model::axis &listed) {
  out << "* " << markdown_code(listed.name) << " : " << model::kind_name(listed.kind)
      << (listed.is_power_of_two ? " [pow2]\n" : "\n");
  for (std::size_t position = 0; position < listed.size(); ++position) {
    out << "  * " << markdown_code(listed.input_string_at(position));
    if (const auto description = listed.description_at(position); !description.empty()) {
      out << " (" << markdown_text(description) << ")";
    }
    out << "\n";
  }
}

} // namespace

void write_device_list(text_sink &out, const std::vector<model::device_record> &devices) {
  out << "# Devices\n\n";
  for (const auto &device : devices) {
    write_device(out, device);
  }
}

void write_benchmark_list(text_sink &out, const std::vector<model::benchmark_record> &benchmarks) {
  out << "# Benchmarks\n\n";
  for (const auto &benchmark : benchmarks) {
    out.print("## [{}] {} ({} configurations)\n\n", benchmark.index, markdown_code(benchmark.name),
              model::state_count(benchmark));
    if (!benchmark.axes.empty()) {
      out << "### Axes\n\n";
      for (const auto &each : benchmark.axes) {
        write_axis(out, each);
      }
      out << "\n";
    }
  }
}

} // namespace nvbench::report
