#include <nvbench/results/write_state.hpp>

#include <nvbench/results/base64.hpp>
#include <nvbench/support/escape.hpp>

namespace nvbench::results {
namespace {

using layout = json_writer::layout;
using model::measurement_kind;

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "Samples are stored little-endian.");

std::string_view bytes_of(const std::vector<float> &numbers) {
  return {reinterpret_cast<const char *>(numbers.data()), numbers.size() * sizeof(float)};
}

std::string members_of(const model::summary_label &label) {
  auto members = "\"tag\": " + support::json_string(label.tag);
  for (const auto &key : model::label_keys) {
    if (const auto &text = label.*key.field) {
      members += fmt::format(", \"{}\": {}", key.name, support::json_string(*text));
    }
  }
  return members;
}

void write_parameters(json_writer &json, const named_values &parameters) {
  json.object(layout::one_line, [&] {
    for (const auto &[name, held] : parameters.get_entries()) {
      json.users_key(name).write(held);
    }
  });
}

void write_visits(json_writer &json, const model::measurement_record &taken) {
  json.array(layout::lines, [&] {
    for (const auto &visit : taken.visits) {
      json.object(layout::one_line, [&] {
        json.key("process").write(visit.process);
        json.key("sample_count").write(visit.samples);
        json.key("mean").write(visit.mean);
        if (visit.clock_hz > 0) {
          json.key(model::row_of(taken.kind).clock_key()).write(visit.clock_hz);
        }
      });
    }
  });
}

void write_outcome(json_writer &json, const model::state_record &state) {
  json.key("warnings").array(layout::lines, [&] {
    for (const auto &warning : state.warnings) {
      json.write(warning.text);
    }
  });
  if (!state.warnings.empty()) {
    json.key("warning_codes").array(layout::one_line, [&] {
      for (const auto &warning : state.warnings) {
        json.write(warning.code);
      }
    });
  }
  json.key("status").write_plain(model::name_of(state.outcome));
  if (state.is_dropped) {
    json.key("is_dropped").write(true);
  }
  json.key("is_skipped").write(state.outcome != model::status::passed);
  if (state.outcome != model::status::passed) {
    json.key("skip_reason").write(state.reason);
  }
}

} // namespace

std::vector<float> sm_clock_of_each_sample(const model::measurement_record &taken) {
  if (!model::row_of(taken.kind).is_on_device) {
    return {};
  }
  std::vector<float> clocks;
  for (const auto &run : taken.clocks) {
    clocks.insert(clocks.end(), run.samples, static_cast<float>(run.hz));
  }
  return clocks;
}

void write_settings(json_writer &json, const model::settings &chosen,
                    const model::foreign_settings &foreign) {
  for (const auto &setting : model::setting_table()) {
    if (foreign.is_recorded(setting)) {
      std::visit([&](auto field) { json.key(setting.json_key).write(chosen.*field); },
                 setting.field);
    }
  }
  for (const auto &[name, held] : foreign.others.get_entries()) {
    json.users_key(name).write(held);
  }
}

// Numbers are quoted, as NVBench's are: no reader can then round an int64, and `inf` fits.
void json_state_writer::write_typed(const model::value &held) {
  m_json.key("type").write_plain(model::type_name(held));
  if (std::holds_alternative<std::string>(held)) {
    m_json.key("value").write(held);
  } else {
    m_json.key("value").write_plain(model::to_text(held));
  }
}

void json_state_writer::write_summary(const model::summary_record &written) {
  auto &members = m_label_members[written.label];
  if (members.empty()) {
    members = members_of(*written.label);
  }
  m_json.object(layout::one_line, [&] {
    m_json.write_raw(members);
    m_json.key("data").array(layout::one_line, [&] {
      if (written.figure) {
        m_json.object(layout::one_line, [&] {
          m_json.key("name").write_plain("value");
          write_typed(*written.figure);
        });
      }
      for (const auto &extra : written.extras) {
        m_json.object(layout::one_line, [&] {
          m_json.key("name").write(extra.name);
          write_typed(extra.value);
        });
      }
    });
  });
}

void json_state_writer::write_side_files(const model::measurement_record &taken) {
  const auto write_file = [&](const std::string &kind, const std::string &content, std::string name,
                              std::string description, const std::vector<float> &numbers) {
    const auto path = m_side_files("-" + kind, m_side_file_count, bytes_of(numbers));
    const auto *label = model::intern(
        {fmt::format("nv/json/{}:nv/{}/{}", kind, model::name_of(taken.kind), content),
         std::move(name), std::move(description), "file/" + content, "Not needed in table."});
    write_summary({label,
                   std::nullopt,
                   {{"filename", path}, {"size", static_cast<std::int64_t>(numbers.size())}}});
  };
  write_file("bin", "sample_times", "Samples Times File",
             "Each sample in seconds, as little-endian float32.", taken.samples);
  if (const auto clocks = sm_clock_of_each_sample(taken); !clocks.empty()) {
    write_file("freqs-bin", "sample_freqs", "Samples Frequencies File",
               "Each sample's SM clock in Hz, as little-endian float32.", clocks);
  }
  ++m_side_file_count;
}

void json_state_writer::write_measurement(const model::measurement_record &taken) {
  const bool is_on_device = model::row_of(taken.kind).is_on_device;
  m_json.key("method").object(layout::one_line, [&] {
    m_json.key("timer").write_plain(model::row_of(taken.kind).timer);
    if (is_on_device) {
      m_json.key("cache").write(taken.cache);
    }
    if (!taken.has_method) {
      return;
    }
    if (is_on_device) {
      m_json.key("gated").write(taken.is_gated);
    }
    m_json.key("launches_per_sample").write(taken.launches_per_sample);
    if (taken.stopped_by != model::stop_reason::run_once) {
      m_json.key("criterion").write(taken.criterion);
      write_parameters(m_json.key("criterion_params"), taken.criterion_parameters);
    }
  });
  if (taken.has_method) {
    m_json.key("stop_reason").write_plain(model::name_of(taken.stopped_by));
  }
  if (taken.set_aside.total() != 0) {
    m_json.key("set_aside").object(layout::one_line, [&] {
      for (std::size_t i = 0; i < model::set_aside_names.size(); ++i) {
        m_json.key(model::set_aside_names[i]).write(taken.set_aside.counts[i]);
      }
    });
  }
  m_json.key("mean").write(taken.mean);
  if (taken.interval) {
    m_json.key("interval").object(layout::one_line, [&] {
      m_json.key("low").write(taken.interval->low);
      m_json.key("high").write(taken.interval->high);
      m_json.key("confidence").write_raw("0.95");
    });
  } else {
    m_json.key("interval").write_raw("null");
  }
  if (!taken.visits.empty()) {
    write_visits(m_json.key("runs"), taken);
  }
  m_json.key("sample_count").write(taken.sample_count());
  m_json.key("samples").write_plain(to_base64(bytes_of(taken.samples)));
  m_json.key(model::row_of(taken.kind).clock_runs_key()).array(layout::one_line, [&] {
    for (const auto &run : taken.clocks) {
      m_json.write_raw(fmt::format("[{}, {:.0f}]", run.samples, run.hz));
    }
  });
  if (!is_on_device || !taken.has_method) {
    return;
  }
  m_json.key("dropped_samples").write(taken.set_aside[model::set_aside_cause::clock]);
  m_json.key("throttled_samples").write(taken.throttled_samples);
  if (taken.kind == measurement_kind::cold) {
    m_json.key("cpu_samples").write_plain(to_base64(bytes_of(taken.host_samples)));
  }
}

void json_state_writer::write(const model::benchmark_record &benchmark,
                              const model::state_record &state) {
  const auto positions = model::axis_positions(benchmark, state.place.configuration);
  m_json.object(layout::lines, [&] {
    m_json.key("name").write(model::state_name(benchmark, state.place.device, positions));
    write_settings(m_json, state.chosen, state.foreign);
    if (state.source) {
      m_json.key("source").write(*state.source);
    }
    m_json.key("device").write(state.place.device);
    m_json.key("type_config_index").write(model::type_config_index(benchmark, positions));
    m_json.key("axis_values").array(layout::lines, [&] {
      for (std::size_t i = 0; i < positions.size(); ++i) {
        m_json.object(layout::one_line, [&] {
          m_json.key("name").write(benchmark.axes[i].name);
          write_typed(benchmark.axes[i].value_at(positions[i]));
        });
      }
    });
    m_json.key("summaries").array(layout::lines, [&] {
      for (const auto &each : state.summaries) {
        write_summary(each);
      }
      for (const auto &taken : state.measurements) {
        if (m_side_files && model::row_of(taken.kind).is_main && !taken.samples.empty()) {
          write_side_files(taken);
        }
      }
    });
    m_json.key("measurements").object(layout::lines, [&] {
      for (const auto &taken : state.measurements) {
        m_json.key(model::name_of(taken.kind)).object(layout::lines, [&] {
          write_measurement(taken);
        });
      }
    });
    write_outcome(m_json, state);
  });
}

} // namespace nvbench::results
