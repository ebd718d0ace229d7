#include <nvbench/sweep/plan.hpp>

#include <nvbench/model/access.hpp>
#include <nvbench/model/outside_round.hpp>
#include <nvbench/support/errors.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace nvbench::sweep {
namespace {

/// `mistake` is one that a setter noted.
void check_declaration(const model::benchmark_record &benchmark, std::string_view mistake) {
  try {
    if (!mistake.empty()) {
      throw support::usage_error{std::string{mistake}};
    }
    std::set<std::string_view> names;
    for (const auto &each : benchmark.axes) {
      if (!names.insert(each.name).second) {
        throw support::usage_error{fmt::format("two axes are named '{}'; rename one.", each.name)};
      }
    }
    model::check_settings(benchmark.chosen);
  } catch (const support::usage_error &error) {
    throw support::usage_error{
        fmt::format("In the benchmark '{}', {}", benchmark.name, error.what())};
  }
}

} // namespace

void check_state_count(std::uint64_t states, const model::benchmark_record &benchmark) {
  if (states > model::max_states) {
    throw support::usage_error{fmt::format(
        "With '{}' the run has more than the limit of {} states; select fewer with -b, -a or -d.",
        benchmark.name, model::max_states)};
  }
}

std::vector<model::planned_state>
make_plan(const std::vector<model::benchmark_record> &benchmarks) {
  std::uint64_t total = 0;
  for (const auto &benchmark : benchmarks) {
    total += std::min(model::state_count(benchmark), model::max_states + 1);
    check_state_count(total, benchmark);
  }

  std::vector<model::planned_state> plan;
  plan.reserve(total);
  for (std::uint32_t index = 0; index < benchmarks.size(); ++index) {
    const auto configurations = model::planned_count(benchmarks[index]);
    for (const auto device : model::device_slots(benchmarks[index])) {
      for (std::uint64_t i = 0; i < configurations; ++i) {
        plan.push_back({index, device, model::planned_at(benchmarks[index], i)});
      }
    }
  }
  return plan;
}

std::vector<model::benchmark_record>
checked_records(const option_parser::benchmark_vector &benchmarks, model::shard share) {
  std::vector<model::benchmark_record> records;
  records.reserve(benchmarks.size());
  for (const auto &benchmark : benchmarks) {
    auto &data = detail::access::data(*benchmark);
    // In the benchmark itself, whose states find their values by position.
    model::drop_unrequested(data.record);
    auto &record = records.emplace_back(detail::access::to_record(*benchmark));
    check_declaration(record, data.mistake);
    model::apply_predicates(record, data.predicates);
    record.devices = model::device_ids(record);
  }
  keep_shard(records, share);
  model::keep_outside_round(records);
  return records;
}

} // namespace nvbench::sweep
