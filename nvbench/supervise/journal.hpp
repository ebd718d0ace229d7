#pragma once

#include <nvbench/model/clock_rises.hpp>
#include <nvbench/model/output_request.hpp>
#include <nvbench/model/run_record.hpp>
#include <nvbench/model/visits.hpp>
#include <nvbench/supervise/archive.hpp>
#include <nvbench/supervise/journal_file.hpp>

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace nvbench::supervise {

/// A run's finished visits, on disk. Reports are made from it, so states need not stay in memory,
/// and it holds all that a later process needs to finish the run or to write its reports.
class journal {
public:
  explicit journal(journal_file file) : m_file{std::move(file)} {}

  /// Whose run the file holds, if any. Only that version of the library may `load` it.
  std::optional<identity> stored_identity();
  /// Reads the run, and drops a torn last entry. Returns false if not even its start is whole.
  bool load();
  /// Empties the file and starts `run` in it.
  void begin(const identity &owner, model::run_record run, model::report_request request);

  /// The record of the next visit: in the plan, and after that in the latest round.
  void append(const model::state_record &record);
  /// Says, before the first visit, that the run is not whole until `end_rounds`.
  void expect_rounds(std::uint64_t later_rounds);
  void begin_round(model::visit_round round);
  void end_rounds();
  /// Notes that the states from here on are measured at another time, and perhaps place.
  void append(model::context_record context);
  /// The same relative paths lead elsewhere if the run's folder has been moved.
  void redirect(model::report_request request);
  /// An interrupted run may replace the baseline's own file, so what is needed of it is kept here.
  void keep_baseline(std::string bytes);

  /// Notes that the next state is about to run, in case the process is killed without a word.
  void begin_attempt();
  /// Notes that the process is ending in good order. So does appending a state.
  void end_attempt();

  /// The attempts in a row at the next state that were begun and not ended.
  [[nodiscard]] int open_attempts() const { return m_open_attempts; }
  [[nodiscard]] const std::string &get_baseline() const { return m_baseline; }
  [[nodiscard]] const model::run_record &get_run() const { return m_run; }
  [[nodiscard]] const model::report_request &get_request() const { return m_request; }
  /// Of states, however often each was visited.
  [[nodiscard]] const model::tally &get_counts() const { return m_counts; }
  [[nodiscard]] const journal_file &get_file() const { return m_file; }

  [[nodiscard]] std::uint64_t visit_count() const { return m_visits; }
  /// For each of the run's contexts, how many visits came before it.
  [[nodiscard]] const std::vector<std::uint64_t> &context_starts() const {
    return m_context_starts;
  }
  /// The first round lists no visits, since they are the plan.
  [[nodiscard]] const model::visit_round &get_round() const { return m_round; }
  [[nodiscard]] bool is_first_round() const { return m_round_start == 0; }
  [[nodiscard]] std::uint64_t round_size() const {
    return is_first_round() ? m_run.planned_states : m_round.visits.size();
  }
  [[nodiscard]] std::uint64_t place_in_round() const { return m_visits - m_round_start; }
  [[nodiscard]] bool is_round_over() const { return place_in_round() >= round_size(); }
  /// The next visit, after the first round.
  [[nodiscard]] const model::visit &next_visit() const { return m_round.visits[place_in_round()]; }
  /// How many visits of this round came no later than its last rise of the SM clock; 0 with none.
  [[nodiscard]] std::uint64_t visits_to_rise() const { return m_visits_to_rise; }
  /// The number of the process that made the last visit.
  [[nodiscard]] std::uint32_t latest_process() const { return m_process; }
  [[nodiscard]] bool is_whole() const {
    return !m_expects_rounds && m_visits >= m_run.planned_states;
  }

  /// Both go in sweep order, also after a shuffle. A state's record is that of all its visits.
  void for_each_state(std::size_t benchmark, const model::state_visitor &visit);
  void for_each_history(std::size_t benchmark,
                        const std::function<void(model::visit_history &)> &visit);

private:
  enum class entry_kind : char {
    identity,
    request,
    run,
    context,
    label,
    state,
    baseline,
    attempts,
    round,
    last_round,
    process
  };

  struct stored_visit {
    std::uint64_t offset;
    std::uint32_t process;
    bool replaces = false;
  };

  struct stored_state {
    /// Its place in its benchmark's sweep.
    std::uint64_t rank;
    stored_visit first;
    model::status outcome;
  };

  template <typename Record>
  std::uint64_t append_entry(entry_kind kind, const Record &record);
  void set_open_attempts(char count);
  void note_state(const model::state_record &record, std::uint64_t offset);
  void note_round();
  std::vector<stored_state> &sorted_states(std::size_t benchmark);

  journal_file m_file;
  model::run_record m_run;
  model::report_request m_request;
  std::string m_baseline;
  model::tally m_counts;
  char m_open_attempts = 0;
  label_numbers m_labels;
  std::vector<std::vector<stored_state>> m_states_by_benchmark;
  /// By the offset of the state's first visit.
  std::multimap<std::uint64_t, stored_visit> m_revisits;
  std::uint64_t m_visits = 0;
  std::vector<std::uint64_t> m_context_starts{0};
  model::visit_round m_round;
  std::uint64_t m_round_start = 0;
  bool m_expects_rounds = false;
  model::clock_rises m_rises;
  std::uint64_t m_visits_to_rise = 0;
  /// The number of the latest process that made a visit, and whether that is an earlier one.
  std::uint32_t m_process = 0;
  bool m_is_new_process = false;
  std::string m_entry;
};

} // namespace nvbench::supervise
