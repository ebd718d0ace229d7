#include <nvbench/results/read_state.hpp>

#include <nvbench/model/state_record.hpp>
#include <nvbench/model/table_request.hpp>
#include <nvbench/results/base64.hpp>
#include <nvbench/results/json_input.hpp>
#include <nvbench/results/side_files.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <climits>
#include <cmath>
#include <cstring>
#include <limits>

namespace nvbench::results {
namespace {

using model::measurement_kind;

std::string side_file_name(const model::state_record &state, std::string_view tag) {
  if (const auto *found = model::find_summary(state, tag)) {
    for (const auto &extra : found->extras) {
      if (extra.name == "filename") {
        return model::to_text(extra.value);
      }
    }
  }
  return {};
}

std::vector<float> read_inline_samples(json_node stored) {
  const auto bytes = from_base64(stored ? stored.text() : "");
  if (!bytes || bytes->size() % sizeof(float) != 0) {
    stored.refuse("is not float32 numbers in base64");
  }
  std::vector<float> samples(bytes->size() / sizeof(float));
  std::copy(bytes->begin(), bytes->end(), reinterpret_cast<char *>(samples.data()));
  if (!std::all_of(samples.begin(), samples.end(),
                   [](float each) { return std::isfinite(each); })) {
    stored.refuse("holds a sample that is not finite");
  }
  return samples;
}

void read_clock_runs(json_node stored, model::measurement_record &taken) {
  auto samples_left = taken.samples.size();
  for (const auto run : stored.elements()) {
    std::vector<json_node> pair;
    for (const auto each : run.elements()) {
      pair.push_back(each);
    }
    if (pair.size() != 2) {
      run.refuse("is not a count and a clock");
    }
    taken.clocks.push_back(
        {pair[0].count(static_cast<std::int64_t>(samples_left)), pair[1].number()});
    samples_left -= taken.clocks.back().samples;
  }
  if (!taken.clocks.empty() && samples_left != 0) {
    stored.refuse("does not cover every sample");
  }
}

void read_visits(json_node stored, model::measurement_record &taken) {
  auto samples_left = taken.sample_count();
  for (const auto run : stored.elements()) {
    auto &visit = taken.visits.emplace_back();
    visit.process = static_cast<std::uint32_t>(run["process"].count(INT_MAX));
    visit.samples = run["sample_count"].count(static_cast<std::int64_t>(samples_left));
    visit.mean = run["mean"].number();
    const auto clock = run[model::row_of(taken.kind).clock_key()];
    visit.clock_hz = clock ? clock.number() : 0;
    samples_left -= visit.samples;
  }
  if (!taken.visits.empty() && samples_left != 0) {
    stored.refuse("does not cover every sample");
  }
}

void read_method(json_node stored, model::measurement_record &taken) {
  const auto method = stored["method"];
  taken.cache = method["cache"].text_or_empty();
  taken.has_method = stored["stop_reason"].exists();
  if (!taken.has_method) {
    return;
  }
  taken.stopped_by = read_named(stored["stop_reason"], model::stop_reason::clock_fell,
                                [](auto each) { return model::name_of(each); });
  taken.launches_per_sample = method["launches_per_sample"].count();
  for (std::size_t i = 0; i < model::set_aside_names.size(); ++i) {
    if (const auto count = stored["set_aside"][model::set_aside_names[i]]; count.exists()) {
      taken.set_aside.counts[i] = count.count();
    }
  }
  taken.criterion = method["criterion"].text_or_empty();
  for (const auto parameter : method["criterion_params"].members().few()) {
    taken.criterion_parameters.set_value(parameter.key(), parameter.scalar());
  }
  if (model::row_of(taken.kind).is_on_device) {
    taken.is_gated = method["gated"].truth();
    taken.set_aside[model::set_aside_cause::clock] = stored["dropped_samples"].count();
    taken.throttled_samples = stored["throttled_samples"].count();
  }
}

void read_own_measurement(json_node stored, model::measurement_record &taken) {
  read_method(stored, taken);
  taken.mean = stored["mean"].number();
  if (const auto interval = stored["interval"]) {
    taken.interval = {interval["low"].number(), interval["high"].number()};
  }
  taken.samples = read_inline_samples(stored["samples"]);
  const auto count = stored["sample_count"].count();
  if (taken.samples.empty()) {
    taken.absent_samples = count;
  } else if (taken.samples.size() != count) {
    stored["samples"].refuse(
        fmt::format("holds {} samples where {} are counted", taken.samples.size(), count));
  }
  taken.host_samples = read_inline_samples(stored["cpu_samples"]);
  read_clock_runs(stored[model::row_of(taken.kind).clock_runs_key()], taken);
  read_visits(stored["runs"], taken);
}

void infer_measurement(const model::state_record &state, const model::kind_row &kind,
                       side_file_reader *side_files, model::measurement_record &taken) {
  taken.has_method = false;
  // NVBench empties L2 by writing to it.
  taken.cache = model::is_batched(kind.kind)          ? "hot"
                : kind.kind == measurement_kind::cold ? "dirty"
                                                      : "";
  taken.mean = model::find_figure(state, kind.time_tag("mean")).value_or(0);
  const double count = model::find_figure(state, kind.tag("sample_size")).value_or(0);
  taken.absent_samples = count > 0 && count < 0x1p63 ? static_cast<std::uint64_t>(count) : 0;
  if (const auto name = side_file_name(state, "nv/json/bin:" + kind.tag("sample_times"));
      side_files != nullptr && !name.empty()) {
    side_files->fill(taken, name,
                     side_file_name(state, "nv/json/freqs-bin:" + kind.tag("sample_freqs")));
  }
}

/// Gives `state`, which has its summaries, its measurements: those in `stored`, or for NVBench's
/// results those that the summaries tell of. `side_files` may be null.
void read_measurements(json_node stored, model::state_record &state, side_file_reader *side_files) {
  for (const auto &kind : model::kind_table) {
    const auto own = stored[kind.name];
    if (stored ? !own : !model::find_figure(state, kind.time_tag("mean"))) {
      continue;
    }
    auto &taken = state.measurements.emplace_back();
    taken.kind = kind.kind;
    if (own) {
      read_own_measurement(own, taken);
    } else {
      infer_measurement(state, kind, side_files, taken);
    }
    taken.wall_seconds = model::find_figure(state, kind.tag("walltime")).value_or(0);
    if (kind.kind == measurement_kind::cold) {
      taken.host_mean = model::find_figure(state, "nv/cold/time/cpu/mean");
    }
  }
}

void read_setting(json_node stored, std::int64_t &field) { field = stored.integer(); }
void read_setting(json_node stored, double &field) {
  // An infinite limit is written as null.
  field = stored ? stored.number() : std::numeric_limits<double>::infinity();
}
void read_setting(json_node stored, bool &field) { field = stored.truth(); }
void read_setting(json_node stored, std::string &field) { field = stored.text(); }

/// Whether a member of a benchmark or a state is a setting that has no row in our table.
bool is_foreign_setting(json_node member) {
  constexpr std::array<std::string_view, 8> not_settings{
      "name",   "index",  "device",      "type_config_index",
      "source", "status", "skip_reason", "unsharded_count"};
  const auto &rows = model::setting_table();
  return (member->is_number() || member->is_string()) &&
         std::find(not_settings.begin(), not_settings.end(), member.key()) == not_settings.end() &&
         std::none_of(rows.begin(), rows.end(),
                      [&](const auto &setting) { return setting.json_key == member.key(); });
}

model::value read_typed(json_node stored) {
  const auto type = stored["type"].text();
  const auto held = stored["value"];
  if (type == "float64") {
    return held.number();
  }
  if (type == "int64") {
    return held.integer();
  }
  if (type != "string") {
    stored["type"].refuse("is not int64, float64 or string");
  }
  return std::string{held.text()};
}

model::status read_status(json_node stored) {
  if (const auto status = stored["status"]) {
    return read_named(status, model::status::failed,
                      [](auto each) { return model::name_of(each); });
  }
  return stored["is_skipped"] && stored["is_skipped"].truth() ? model::status::skipped
                                                              : model::status::passed;
}

/// Other programs write `hide` as true or false.
std::optional<std::string_view> read_label_text(json_node stored) {
  if (stored->is_boolean() && stored.key() == "hide") {
    return stored.truth() ? std::optional<std::string_view>{"Hidden."} : std::nullopt;
  }
  return stored ? std::optional{stored.text()} : std::nullopt;
}

/// The id in a name that is only `Device=0`, as that of a GPU state with no axes is.
std::optional<int> device_in_name(json_node stored) {
  constexpr std::string_view start = "Device=";
  const auto name = stored["name"] ? stored["name"].text() : "";
  const auto *end = name.data() + name.size();
  int id = -1;
  const bool is_id = name.rfind(start, 0) == 0 && stored["axis_values"].size() == 0 &&
                     std::from_chars(name.data() + start.size(), end, id).ptr == end && id >= 0;
  return is_id ? std::optional{id} : std::nullopt;
}

/// For a CPU-only state NVBench writes whatever was in memory.
std::optional<int> read_device_id(json_node stored) {
  const double id = stored ? stored.number() : -1;
  return id >= 0 && id <= INT_MAX ? std::optional{static_cast<int>(id)} : std::nullopt;
}

} // namespace

void read_settings(json_node stored, model::settings &chosen, model::foreign_settings &foreign) {
  for (const auto &setting : model::setting_table()) {
    if (const auto member = stored[setting.json_key]; member.exists()) {
      std::visit([&](auto field) { read_setting(member, chosen.*field); }, setting.field);
    } else {
      std::visit([&](auto field) { chosen.*field = {}; }, setting.field);
      foreign.mark_unrecorded(setting);
    }
  }
  for (const auto member : stored.members().few()) {
    if (is_foreign_setting(member)) {
      foreign.others.set_value(member.key(), member.scalar());
    }
  }
}

const model::summary_label *state_reader::read_label(json_node stored) {
  std::array<std::optional<std::string_view>, model::label_keys.size()> texts;
  const auto tag = stored["tag"].text();
  const auto known = m_labels.find(tag);
  bool is_known = known != m_labels.end();
  for (std::size_t i = 0; i < texts.size(); ++i) {
    texts[i] = read_label_text(stored[model::label_keys[i].name]);
    is_known = is_known && known->second->*model::label_keys[i].field == texts[i];
  }
  if (is_known) {
    return known->second;
  }
  model::summary_label label;
  label.tag = tag;
  for (std::size_t i = 0; i < texts.size(); ++i) {
    label.*model::label_keys[i].field = texts[i];
  }
  const auto *interned = model::intern(std::move(label));
  return m_labels[interned->tag] = interned;
}

model::summary_record state_reader::read_summary(json_node stored) {
  model::summary_record record{read_label(stored), {}, {}};
  for (const auto entry : stored["data"].elements()) {
    if (entry["value"].exists() && !entry["value"]) {
      continue;
    }
    if (const auto name = entry["name"].text(); name == "value") {
      record.figure = read_typed(entry);
    } else {
      record.extras.push_back({std::string{name}, read_typed(entry)});
    }
  }
  return record;
}

unplaced_state state_reader::read(json_node stored) {
  const auto summaries = stored["summaries"];
  if (!summaries.exists() && !stored["is_skipped"].exists()) {
    stored.refuse("is not a state");
  }
  unplaced_state read;
  auto &state = read.record;
  read_settings(stored, state.chosen, state.foreign);
  const auto named = device_in_name(stored);
  read.is_named_by_device = named.has_value();
  state.place.device = named ? named : read_device_id(stored["device"]);
  if (const auto source = stored["source"]) {
    state.source = static_cast<std::uint32_t>(source.count(INT_MAX));
  }
  for (const auto each : stored["axis_values"].elements()) {
    read.axis_values.push_back({std::string{each["name"].text()}, read_typed(each)});
  }
  state.summaries.reserve(summaries.elements().size());
  for (const auto each : summaries) {
    if (auto summary = read_summary(each);
        summary.label->tag.rfind(model::standing_prefix, 0) != 0) {
      state.summaries.push_back(std::move(summary));
    }
  }
  read_measurements(stored["measurements"], state, m_side_files);
  for (const auto warning : stored["warnings"].elements()) {
    state.warnings.push_back({"", std::string{warning.text()}});
  }
  auto coded = state.warnings.begin();
  for (const auto code : stored["warning_codes"].elements()) {
    if (coded == state.warnings.end()) {
      code.refuse("has no warning to go with it");
    }
    (coded++)->code = code.text();
  }
  state.outcome = read_status(stored);
  state.is_dropped = stored["is_dropped"] && stored["is_dropped"].truth();
  state.reason = stored["skip_reason"].text_or_empty();
  return read;
}

} // namespace nvbench::results
