#include <nvbench/supervise/journal.hpp>

#include <algorithm>
#include <stdexcept>
#include <utility>

namespace nvbench::supervise {

template <typename Record>
std::uint64_t journal::append_entry(entry_kind kind, const Record &record) {
  m_entry.assign(1, static_cast<char>(kind));
  encode(record, m_labels, m_entry);
  return m_file.append(m_entry);
}

std::optional<identity> journal::stored_identity() {
  auto offset = journal_file::first_offset();
  const auto entry = m_file.read(offset);
  if (!entry) {
    return std::nullopt;
  }
  // An entry of another shape comes from another build, and the zeros say so.
  identity stored;
  if (entry->size() == 1 + sizeof stored) {
    decode(entry->substr(1), m_labels, stored);
  }
  return stored;
}

bool journal::load() {
  model::state_record state;
  model::summary_label label;
  auto end = journal_file::first_offset();
  for (auto next = end; const auto entry = m_file.read(next); end = next) {
    const auto bytes = entry->substr(1);
    switch (static_cast<entry_kind>(entry->front())) {
    case entry_kind::identity: break;
    case entry_kind::request: decode(bytes, m_labels, m_request); break;
    case entry_kind::run:
      decode(bytes, m_labels, m_run);
      m_states_by_benchmark.resize(m_run.benchmarks.size());
      break;
    case entry_kind::context:
      decode(bytes, m_labels, m_run.contexts.emplace_back());
      m_context_starts.push_back(m_visits);
      break;
    case entry_kind::round:
      decode(bytes, m_labels, m_round);
      note_round();
      break;
    case entry_kind::last_round: m_expects_rounds = false; break;
    case entry_kind::process: ++m_process; break;
    case entry_kind::baseline: m_baseline = bytes; break;
    case entry_kind::attempts: m_open_attempts = bytes.at(0); break;
    case entry_kind::label:
      decode(bytes, m_labels, label);
      m_labels.add(model::intern(label));
      break;
    case entry_kind::state:
      decode(bytes, m_labels, state);
      note_state(state, end);
      break;
    }
  }
  m_file.continue_at(end);
  m_is_new_process = m_visits != 0;
  return !m_run.contexts.empty();
}

void journal::begin(const identity &owner, model::run_record run, model::report_request request) {
  m_run = std::move(run);
  m_states_by_benchmark.resize(m_run.benchmarks.size());
  m_file.continue_at(journal_file::first_offset());
  append_entry(entry_kind::identity, owner);
  redirect(std::move(request));
  append_entry(entry_kind::run, m_run);
}

void journal::note_state(const model::state_record &record, std::uint64_t offset) {
  const auto &place = record.place;
  const auto &benchmark = m_run.benchmarks.at(place.benchmark);
  const auto slots = model::device_slots(benchmark);
  const auto pass = static_cast<std::uint64_t>(std::find(slots.begin(), slots.end(), place.device) -
                                               slots.begin());
  const auto rank = pass * model::configuration_count(benchmark) + place.configuration;
  auto &states = m_states_by_benchmark[place.benchmark];
  // Not while catching up with one, or a clock that swings would never let the sweep end.
  if (m_rises.note(offset, m_process, record) && !m_round.replaces) {
    m_visits_to_rise = place_in_round() + 1;
    m_expects_rounds = true;
  }
  if (is_first_round()) {
    states.push_back({rank, {offset, m_process}, record.outcome});
    ++m_counts[record.outcome];
  } else {
    auto &known = *std::partition_point(states.begin(), states.end(),
                                        [&](const auto &each) { return each.rank < rank; });
    m_revisits.insert({known.first.offset, {offset, m_process, m_round.replaces}});
    --m_counts[known.outcome];
    known.outcome = model::outcome_of_both(known.outcome, record.outcome);
    ++m_counts[known.outcome];
  }
  ++m_visits;
  m_open_attempts = 0;
}

void journal::note_round() {
  m_round_start = m_visits;
  m_expects_rounds = true;
  m_visits_to_rise = 0;
  for (std::size_t index = 0; index < m_states_by_benchmark.size(); ++index) {
    sorted_states(index);
  }
}

void journal::expect_rounds(std::uint64_t later_rounds) {
  model::visit_round plan;
  plan.later_rounds = later_rounds;
  begin_round(std::move(plan));
}

void journal::begin_round(model::visit_round round) {
  m_round = std::move(round);
  append_entry(entry_kind::round, m_round);
  note_round();
}

void journal::end_rounds() {
  m_file.append(std::string{static_cast<char>(entry_kind::last_round)});
  m_expects_rounds = false;
}

void journal::append(const model::state_record &record) {
  if (std::exchange(m_is_new_process, false)) {
    m_file.append(std::string{static_cast<char>(entry_kind::process)});
    ++m_process;
  }
  for (const auto &each : record.summaries) {
    if (m_labels.add(each.label)) {
      append_entry(entry_kind::label, *each.label);
    }
  }
  note_state(record, append_entry(entry_kind::state, record));
}

void journal::append(model::context_record context) {
  context.first_state = m_counts.total();
  m_context_starts.push_back(m_visits);
  append_entry(entry_kind::context, m_run.contexts.emplace_back(std::move(context)));
}

void journal::redirect(model::report_request request) {
  m_request = std::move(request);
  append_entry(entry_kind::request, m_request);
}

void journal::keep_baseline(std::string bytes) {
  m_baseline = std::move(bytes);
  m_file.append(static_cast<char>(entry_kind::baseline) + m_baseline);
}

void journal::set_open_attempts(char count) {
  if (std::exchange(m_open_attempts, count) != count) {
    m_file.append(std::string{static_cast<char>(entry_kind::attempts), count});
  }
}

void journal::begin_attempt() { set_open_attempts(static_cast<char>(m_open_attempts + 1)); }

void journal::end_attempt() { set_open_attempts(0); }

std::vector<journal::stored_state> &journal::sorted_states(std::size_t benchmark) {
  auto &stored = m_states_by_benchmark.at(benchmark);
  const auto is_earlier = [](const auto &a, const auto &b) { return a.rank < b.rank; };
  if (!std::is_sorted(stored.begin(), stored.end(), is_earlier)) {
    std::sort(stored.begin(), stored.end(), is_earlier);
  }
  return stored;
}

void journal::for_each_history(std::size_t benchmark,
                               const std::function<void(model::visit_history &)> &visit) {
  model::visit_history visits;
  const auto read = [&](stored_visit stored, model::finished_visit &into) {
    auto offset = stored.offset;
    const auto entry = m_file.read(offset);
    if (!entry) {
      throw std::runtime_error{"the journal was changed while the run was using it"};
    }
    into.process = stored.process;
    decode(entry->substr(1), m_labels, into.record);
    m_rises.mark(stored.offset, into);
  };
  for (const auto &each : sorted_states(benchmark)) {
    visits.resize(1);
    read(each.first, visits.front());
    for (auto [later, end] = m_revisits.equal_range(each.first.offset); later != end; ++later) {
      read(later->second, visits.emplace_back());
      if (later->second.replaces) {
        model::settle_replacement(visits);
      }
    }
    visit(visits);
  }
}

void journal::for_each_state(std::size_t benchmark, const model::state_visitor &visit) {
  for_each_history(benchmark, [&](auto &visits) { visit(model::pool_visits(visits)); });
}

} // namespace nvbench::supervise
