#include <nvbench/supervise/archive.hpp>

#include <nvbench/model/visits.hpp>

#include <cstring>
#include <stdexcept>
#include <type_traits>

namespace nvbench::supervise {
namespace {

using namespace model;

template <typename T>
constexpr bool is_plain = std::is_arithmetic_v<T> || std::is_enum_v<T>;

// One list of fields serves both directions. Structured bindings stop compiling when a record
// gains a field, so none can be forgotten.
template <typename Bytes>
class archive {
public:
  archive(Bytes &bytes, const label_numbers &labels)
      : m_bytes{bytes}, m_labels{labels}, m_end{is_reading ? 0 : bytes.size()} {}

  template <typename Record>
  void transfer_whole(Record &record) {
    transfer(record);
    if constexpr (!is_reading) {
      m_bytes.resize(m_end);
    }
  }

private:
  static constexpr bool is_reading = std::is_same_v<Bytes, std::string_view>;

  template <typename... Fields>
  void operator()(Fields &...fields) {
    (transfer(fields), ...);
  }

  /// For `size` more bytes. The string is kept too long while writing, so that this is rare.
  [[gnu::noinline]] void make_room([[maybe_unused]] std::size_t size) {
    if constexpr (is_reading) {
      throw std::runtime_error{"An entry of the journal is cut short."};
    } else {
      m_bytes.resize(2 * m_end + size + 1024);
    }
  }

  // Inlined, a number is one move instead of a call of memcpy.
  [[gnu::always_inline]] void transfer_bytes(void *data, std::size_t size) {
    if (size == 0) {
      return;
    }
    if (size > m_bytes.size() - m_end) {
      make_room(size);
    }
    if constexpr (is_reading) {
      std::memcpy(data, m_bytes.data() + m_end, size);
    } else {
      std::memcpy(m_bytes.data() + m_end, data, size);
    }
    m_end += size;
  }

  template <typename T>
  [[gnu::always_inline]] std::enable_if_t<is_plain<T>> transfer(T &number) {
    transfer_bytes(&number, sizeof number);
  }

  template <typename Sequence>
  void transfer_sequence(Sequence &items) {
    auto size = static_cast<std::uint32_t>(items.size());
    transfer(size);
    if constexpr (is_reading) {
      if (size != items.size()) {
        items.resize(size);
      }
    }
    if constexpr (is_plain<typename Sequence::value_type>) {
      transfer_bytes(items.data(), size * sizeof items[0]);
    } else {
      for (auto &item : items) {
        transfer(item);
      }
    }
  }

  void transfer(set_aside_counts &held) { transfer_bytes(&held.counts, sizeof held.counts); }

  void transfer(std::string &text) { transfer_sequence(text); }

  template <typename T>
  void transfer(std::vector<T> &items) {
    transfer_sequence(items);
  }

  template <typename T>
  void transfer(std::optional<T> &maybe) {
    bool is_present = maybe.has_value();
    transfer(is_present);
    if (is_present) {
      transfer(maybe ? *maybe : maybe.emplace());
    } else if constexpr (is_reading) {
      maybe.reset();
    }
  }

  void transfer(value &held) {
    auto index = static_cast<std::uint8_t>(held.index());
    transfer(index);
    if (index != held.index()) {
      held = index == 0 ? value{std::int64_t{}} : index == 1 ? value{0.0} : value{std::string{}};
    }
    std::visit([this](auto &alternative) { this->transfer(alternative); }, held);
  }

  void transfer(named_values::entry &entry) { (*this)(entry.name, entry.value); }

  void transfer(named_values &values) {
    // In place, which spares a copy of each name. What is read had distinct names when written.
    transfer(const_cast<std::vector<named_values::entry> &>(values.get_entries()));
  }

  void transfer(settings &chosen) {
    for (const auto &row : setting_table()) {
      std::visit([&](auto field) { this->transfer(chosen.*field); }, row.field);
    }
    transfer(chosen.criterion_parameters);
  }

  void transfer(const summary_label *&label) {
    std::uint32_t number = is_reading ? 0 : m_labels.numbers.at(label);
    transfer(number);
    if constexpr (is_reading) {
      label = m_labels.labels.at(number);
    }
  }

#define NVBENCH_TRANSFER(Record, ...)                                                              \
  void transfer(Record &record) { /* NOLINT(bugprone-macro-parentheses) */                         \
    auto &[__VA_ARGS__] = record;                                                                  \
    (*this)(__VA_ARGS__);                                                                          \
  }

  NVBENCH_TRANSFER(summary_label, tag, name, description, hint, hide)
  NVBENCH_TRANSFER(summary_record, label, figure, extras)
  NVBENCH_TRANSFER(stats::interval, low, high)
  NVBENCH_TRANSFER(warning, code, text)
  NVBENCH_TRANSFER(clock_run, samples, hz)
  NVBENCH_TRANSFER(visit_record, process, samples, mean, clock_hz)
  NVBENCH_TRANSFER(measurement_record, kind, cache, is_gated, launches_per_sample, criterion,
                   parameters, stopped_by, set_aside, throttled, wall_seconds, mean, interval,
                   samples, clocks, host_mean, host_samples, visits, has_method, absent_samples)
  NVBENCH_TRANSFER(foreign_settings, unrecorded_rows, others)
  NVBENCH_TRANSFER(planned_state, benchmark, device, configuration)
  NVBENCH_TRANSFER(state_record, place, chosen, outcome, reason, warnings, elements, bytes,
                   summaries, measurements, foreign, source, is_dropped)
  NVBENCH_TRANSFER(model::visit, place, look_samples, is_candidate)
  NVBENCH_TRANSFER(visit_round, visits, purpose, wants_fresh_process, is_optional, replaces,
                   later_rounds)
  NVBENCH_TRANSFER(declared_type, input_string, description)
  NVBENCH_TRANSFER(axis, name, kind, is_power_of_two, values, types, active_types, stored_labels,
                   zip, on_request, is_repetition)
  NVBENCH_TRANSFER(benchmark_record, name, index, is_cpu_only, axes, devices, chosen, foreign,
                   planned, has_predicate, tags, unsharded_count)
  NVBENCH_TRANSFER(device_record, id, name, uuid, pci_bus_id, has_ecc, properties)
  NVBENCH_TRANSFER(context_record, date, host, system, cpu, driver, driver_cuda, toolkit, devices,
                   first_state, flags, user)
  NVBENCH_TRANSFER(version_record, number, git_branch, git_sha, git_version, git_is_dirty)
  NVBENCH_TRANSFER(source_record, file, args, version, contexts, shuffle_seed)
  NVBENCH_TRANSFER(run_record, args, contexts, benchmarks, planned_states, version, sources,
                   shuffle_seed)
  NVBENCH_TRANSFER(column_change, action, name)
  NVBENCH_TRANSFER(axis_point, index, position)
  NVBENCH_TRANSFER(contest, reference, rival_axes)
  NVBENCH_TRANSFER(table_request, columns, contests)
  NVBENCH_TRANSFER(output_request, format, destination, is_baseline)
  NVBENCH_TRANSFER(identity, library, build, arguments, plan)
  NVBENCH_TRANSFER(report_request, outputs, journal, is_quiet, has_color, allows_failures, tables)
#undef NVBENCH_TRANSFER

  Bytes &m_bytes;
  const label_numbers &m_labels;
  /// Of what has been read or written.
  std::size_t m_end;
};

} // namespace

bool label_numbers::add(const summary_label *label) {
  const bool is_new = numbers.try_emplace(label, static_cast<std::uint32_t>(labels.size())).second;
  if (is_new) {
    labels.push_back(label);
  }
  return is_new;
}

template <typename Record>
void encode(const Record &record, const label_numbers &labels, std::string &bytes) {
  // Writing changes nothing.
  archive<std::string>{bytes, labels}.transfer_whole(const_cast<Record &>(record));
}

template <typename Record>
void decode(std::string_view bytes, const label_numbers &labels, Record &record) {
  archive<std::string_view>{bytes, labels}.transfer_whole(record);
}

#define NVBENCH_ARCHIVED(Record)                                                                   \
  template void encode<Record>(const Record &, const label_numbers &, std::string &);              \
  template void decode<Record>(std::string_view, const label_numbers &,                            \
                               Record &) // NOLINT(bugprone-macro-parentheses)

NVBENCH_ARCHIVED(state_record);
NVBENCH_ARCHIVED(visit_round);
NVBENCH_ARCHIVED(summary_label);
NVBENCH_ARCHIVED(context_record);
NVBENCH_ARCHIVED(run_record);
NVBENCH_ARCHIVED(identity);
NVBENCH_ARCHIVED(report_request);
NVBENCH_ARCHIVED(std::vector<benchmark_record>);

} // namespace nvbench::supervise
