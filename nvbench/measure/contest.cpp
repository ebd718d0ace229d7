#include <nvbench/measure/contest.hpp>

#include <nvbench/gpu/runtime.hpp>
#include <nvbench/measure/leftover_error.hpp>
#include <nvbench/measure/rounds.hpp>
#include <nvbench/stats/moments.hpp>
#include <nvbench/stats/race.hpp>

#include <numeric>

namespace nvbench::measure {
namespace {

class contest {
public:
  explicit contest(std::vector<entry> &entries)
      : m_entries{entries},
        m_first{*entries.at(0).current},
        m_contenders(entries.size()),
        m_looks(entries.size()) {
    model::check_settings(detail::access::settings_of(m_first));
    if (const auto &device = m_first.get_device()) {
      m_scope.emplace(device->get_id());
      wait_for_earlier_work();
      check_leftover_error(detail::access::data(m_first), nullptr, "before");
    }
  }

  /// The entry that was worked on last, and so is the cause of an exception.
  [[nodiscard]] std::size_t culprit() const { return m_finalists.at(m_calling); }

  void warm_up_entry(std::size_t index) {
    work_on({index});
    auto &[current, launcher] = m_entries[index];
    if (m_scope) {
      launcher.device_id = m_first.get_device()->get_id();
    }
    m_contenders[index] = (m_scope ? make_cold_contender : make_host_contender)(*current, launcher);
    warm_up(*current, [&] { return m_contenders[index]->untimed_call(); });
  }

  std::vector<double> look_at(std::size_t index, std::size_t samples) {
    work_on({index});
    sampling_rules rules;
    rules.name = "race";
    rules.is_look = true;
    rules.context = &detail::access::data(m_first).context;
    rules.min_samples = samples;
    rules.timeout = rules_for(m_first).timeout;
    auto &looked_at = *m_contenders[index];
    if (!m_scope) {
      looked_at.untimed_call(); // The others have pushed it out of the host's caches.
    }
    auto seconds = looked_at.take_series(looked_at.source(), rules).seconds;
    for (const double each : seconds) {
      m_looks[index].add(each);
    }
    return seconds;
  }

  contest_result hold_final(const std::vector<std::size_t> &finalists) {
    work_on(finalists);
    std::vector<contender *> field;
    field.reserve(finalists.size());
    for (const auto index : finalists) {
      field.push_back(m_contenders[index].get());
    }
    const auto rules = rules_for(m_first);
    auto rounds = take_rounds(field, rules, m_calling);
    while (!do_all_stand(field, rounds.times)) {
      rounds = take_rounds(field, rules, m_calling);
    }
    for (m_calling = 0; m_calling < field.size(); ++m_calling) {
      field[m_calling]->conclude(rounds.series_of(m_calling));
    }
    contest_result found{finalists, std::move(rounds.times), {}, {}};
    found.unbeaten =
        found.times.unbeaten(rules.precision.value_or(model::asked_precision{}).fraction);
    for (const auto &looks : m_looks) {
      found.rough_seconds.push_back(looks.count() != 0 ? std::optional{looks.mean()}
                                                       : std::nullopt);
    }
    return found;
  }

  /// Clears up after the culprit. Returns whether the others can go on.
  bool recover() {
    m_contenders[culprit()].reset(); // That opens its gate.
    m_looks[culprit()] = {};
    if (m_scope) {
      try {
        NVBENCH_CUDA_CALL(cudaSetDevice(m_first.get_device()->get_id()));
        wait_for_earlier_work();
      } catch (const std::runtime_error &) {
        return false;
      }
      static_cast<void>(cudaGetLastError());
    }
    return true;
  }

private:
  void work_on(const std::vector<std::size_t> &indices) {
    m_finalists = indices;
    m_calling = 0;
  }

  bool do_all_stand(const std::vector<contender *> &field, const stats::paired_times &times) {
    for (m_calling = 0; m_calling < field.size(); ++m_calling) {
      if (!field[m_calling]->stands(times.columns[m_calling].seconds)) {
        return false;
      }
    }
    return true;
  }

  void wait_for_earlier_work() const {
    if (m_first.get_allow_background_work()) {
      gpu::wait_for_stream(m_first.get_cuda_stream());
    } else {
      gpu::wait_for_every_device();
    }
  }

  std::vector<entry> &m_entries;
  state &m_first;
  std::optional<gpu::device_scope> m_scope;
  std::vector<std::unique_ptr<contender>> m_contenders;
  std::vector<stats::moments> m_looks;
  std::vector<std::size_t> m_finalists;
  std::size_t m_calling = 0;
};

} // namespace

contest_result compare_entries(std::vector<entry> &entries) {
  contest running{entries};
  std::vector<std::size_t> all(entries.size());
  std::iota(all.begin(), all.end(), 0);
  for (const auto index : all) {
    running.warm_up_entry(index);
  }
  return running.hold_final(all);
}

contest_result race_entries(std::vector<entry> &entries,
                            const std::function<void(std::size_t)> &note_failure) {
  contest running{entries};
  stats::race field{entries.size()};
  const auto attempt = [&](const auto &step) {
    try {
      step();
    } catch (const stop_runner_loop &) {
      throw;
    } catch (const std::exception &) {
      if (!running.recover()) {
        throw;
      }
      note_failure(running.culprit());
      field.withdraw(running.culprit());
    }
  };
  // All are compiled first, so that the device does not fall idle between looks.
  for (std::size_t index = 0; index < entries.size(); ++index) {
    attempt([&] { running.warm_up_entry(index); });
  }
  contest_result found;
  while (found.finalists.empty()) {
    const auto looks = field.next_looks();
    for (const auto &look : looks) {
      attempt([&] { field.add(look.candidate, running.look_at(look.candidate, look.samples)); });
    }
    if (looks.empty()) {
      const auto finalists = field.finalists();
      if (finalists.empty()) {
        break;
      }
      attempt([&] { found = running.hold_final(finalists); });
    }
  }
  return found;
}

} // namespace nvbench::measure
