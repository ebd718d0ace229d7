#include <nvbench/report/gbench_json.hpp>

#include <nvbench/results/json_writer.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>

namespace nvbench::report {
namespace {

using gbench_writer = nvbench::results::json_writer;

void write_gbench_context(gbench_writer &json, const model::run_record &run) {
  const auto &context = run.contexts.front();
  json.key("date").write(context.date);
  json.key("host_name").write(context.host);
  json.key("executable").write(run.args.empty() ? "" : run.args.front());
  // Bencher knows the format by this key.
  json.key("caches").write_raw("[]");
  json.key("driver").write(context.driver);
  json.key("toolkit").write(context.toolkit);
  for (const auto &device : context.devices) {
    json.key(fmt::format("device_{}", device.id)).write(device.name);
  }
}

/// A name is the key of a history, so it holds values, which no spelling of `--axis` changes, and
/// the device only where it must.
std::string gbench_arguments(const model::benchmark_record &benchmark,
                             const model::planned_state &place) {
  std::string text;
  if (place.device && model::device_slots(benchmark).size() > 1) {
    text = fmt::format("/Device:{}", *place.device);
  }
  const auto values = model::axis_values(benchmark, place.configuration);
  for (std::size_t i = 0; i < values.size(); ++i) {
    text += fmt::format("/{}:{}", benchmark.axes[i].name, model::to_text(values[i]));
  }
  return text;
}

void write_gbench_entry(gbench_writer &json, std::string name, const model::state_record &state,
                        const model::measurement_record &taken) {
  const auto &kind = model::row_of(taken.kind);
  if (!kind.is_main) {
    name.append("/").append(kind.name);
  }
  json.key("name").write(name);
  json.key("run_name").write(name);
  json.key("run_type").write("iteration");
  json.key("repetitions").write(1);
  json.key("repetition_index").write(0);
  json.key("threads").write(1);
  json.key("iterations").write(taken.sample_count() * taken.launches_per_sample);
  // Some readers plot the one and some the other, and none should plot the host's wait for a GPU.
  json.key("real_time").write(1e9 * taken.mean);
  json.key("cpu_time").write(1e9 * taken.mean);
  json.key("time_unit").write("ns");
  if (!state.warnings.empty()) {
    json.key("label").write(fmt::to_string(fmt::join(model::texts_of(state.warnings), " ")));
  }
  if (const auto rate = model::find_figure(state, kind.tag("bw/global/bytes_per_second"))) {
    json.key("bytes_per_second").write(*rate);
  }
  if (const auto rate = model::find_figure(state, kind.tag("bw/item_rate"))) {
    json.key("items_per_second").write(*rate);
  }
  const auto counter_prefix = kind.tag("bw/counter/");
  for (const auto &each : state.summaries) {
    if (each.figure && each.label->tag.rfind(counter_prefix, 0) == 0) {
      json.users_key(each.label->tag.substr(counter_prefix.size()) + "/s")
          .write(model::to_number(*each.figure));
    }
  }
}

void write_gbench_entries(gbench_writer &json, const model::results &results) {
  std::map<std::string_view, int> uses_of_name;
  for (std::size_t index = 0; index < results.run->benchmarks.size(); ++index) {
    const auto &benchmark = results.run->benchmarks[index];
    // Readers would take namesakes for repetitions of one benchmark.
    const int use = ++uses_of_name[benchmark.name];
    const auto family = use == 1 ? benchmark.name : fmt::format("{}#{}", benchmark.name, use);
    results.for_each_state(index, [&](const model::state_record &state) {
      // Readers ignore Google Benchmark's marks of an error, and would plot the time beside them.
      if (state.outcome != model::status::passed || state.is_dropped) {
        return;
      }
      const auto name = family + gbench_arguments(benchmark, state.place);
      for (const auto &taken : state.measurements) {
        json.object(gbench_writer::layout::one_line,
                    [&] { write_gbench_entry(json, name, state, taken); });
      }
    });
  }
}

} // namespace

void write_gbench_json(support::text_sink &out, const model::results &results) {
  constexpr auto lines = gbench_writer::layout::lines;
  gbench_writer json{out};
  json.object(lines, [&] {
    json.key("context").object(lines, [&] { write_gbench_context(json, *results.run); });
    json.key("benchmarks").array(lines, [&] { write_gbench_entries(json, results); });
  });
  out << "\n";
}

} // namespace nvbench::report
