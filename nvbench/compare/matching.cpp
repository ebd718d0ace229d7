#include <nvbench/compare/matching.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <tuple>
#include <unordered_map>
#include <utility>

namespace nvbench::compare {
namespace {

/// Gives each item a slot of its own in `earlier`: by the first likeness that finds a free one,
/// then by position. What is left joins `earlier`.
template <typename Item>
std::vector<std::size_t>
assign_slots(std::vector<Item> &earlier, const std::vector<Item> &items,
             std::vector<bool (*)(const Item &, const Item &)> likenesses) {
  likenesses.push_back([](const Item &, const Item &) { return true; });
  constexpr auto unassigned = static_cast<std::size_t>(-1);
  std::vector<std::size_t> slots(items.size(), unassigned);
  std::vector<bool> is_taken(earlier.size());
  for (const auto is_like : likenesses) {
    for (std::size_t item = 0; item < items.size(); ++item) {
      for (std::size_t place = 0; place < earlier.size() && slots[item] == unassigned; ++place) {
        if (!is_taken[place] && is_like(earlier[place], items[item])) {
          is_taken[place] = true;
          slots[item] = place;
        }
      }
    }
  }
  for (std::size_t item = 0; item < items.size(); ++item) {
    if (slots[item] == unassigned) {
      slots[item] = earlier.size();
      earlier.push_back(items[item]);
    }
  }
  return slots;
}

/// With its length first, so that no text can pass for two.
void append_part(std::string &key, std::string_view part) {
  key.append(fmt::format_int{part.size()}.c_str()).append(":").append(part);
}

std::vector<std::size_t> axes_by_name(const model::benchmark_record &benchmark) {
  std::vector<std::size_t> order(benchmark.axes.size());
  std::iota(order.begin(), order.end(), 0);
  std::sort(order.begin(), order.end(), [&](std::size_t a, std::size_t b) {
    return benchmark.axes[a].name < benchmark.axes[b].name;
  });
  return order;
}

/// Whether no state ran on two GPUs of one model, and the user has not paired the GPUs.
bool has_one_gpu_per_state(const run_digest &run) {
  std::map<int, std::string> models;
  for (const int id : run.devices) {
    models[id] = device_of(run.run, id).name;
  }
  std::map<std::tuple<std::string_view, std::uint32_t, std::uint64_t>, int> owners;
  const auto is_alone = [&](const state_digest &each) {
    const auto &[benchmark, device, configuration] = each.place;
    return !device ||
           owners.try_emplace({models[*device], benchmark, configuration}, *device).first->second ==
               *device;
  };
  return !run.has_chosen_devices &&
         (models.size() < 2 || std::all_of(run.states.begin(), run.states.end(), is_alone));
}

/// Which GPU gets a shard's state is chance, and changes with the sweep and the number of shards.
bool are_dealt_among_gpus(const std::vector<run_digest> &reference,
                          const std::vector<run_digest> &candidate) {
  const auto is_spread = [](const run_digest &run) {
    return !run.run.sources.empty() && run.devices.size() > 1;
  };
  return (std::any_of(reference.begin(), reference.end(), is_spread) ||
          std::any_of(candidate.begin(), candidate.end(), is_spread)) &&
         std::all_of(reference.begin(), reference.end(), has_one_gpu_per_state) &&
         std::all_of(candidate.begin(), candidate.end(), has_one_gpu_per_state);
}

class matcher {
public:
  explicit matcher(bool goes_by_model) : m_goes_by_model{goes_by_model} {}

  void add(const run_digest &run, std::vector<state_in_run> matched_state::*side) {
    const auto devices = assign_devices(run);
    const auto benchmarks = assign_benchmarks(run);
    for (const auto &[id, slot] : devices) {
      if (side == &matched_state::candidate) {
        m_candidates_devices[run.group].insert(slot);
      }
    }
    std::unordered_map<std::string, std::size_t> repeats;
    for (const auto &state : run.states) {
      const auto &benchmark = run.run.benchmarks.at(state.place.benchmark);
      const auto &known = benchmarks[state.place.benchmark];
      const auto slot = state.place.device ? devices.at(*state.place.device) + 1 : 0;
      const auto table = m_tables.try_emplace({known.number, slot}, m_tables.size()).first->second;

      auto key = fmt::format("{} ", table);
      const auto positions = model::axis_positions(benchmark, state.place.configuration);
      for (const auto axis : known.axis_order) {
        append_part(key, model::to_text(benchmark.axes[axis].value_at(positions[axis])));
      }
      // An axis may list a value twice.
      const auto repeat = repeats[key]++;
      key += fmt::format(" {}", repeat);
      const auto [found, is_new] = m_positions.try_emplace(std::move(key), m_states.size());
      if (is_new) {
        m_states.push_back({table, m_titles[known.number], {}, {}, m_goes_by_model});
        m_device_slots.push_back(slot);
      }
      (m_states[found->second].*side).push_back({&run, &state});
    }
  }

  std::vector<matched_state> take() {
    for (std::size_t i = 0; i < m_states.size(); ++i) {
      if (auto &state = m_states[i]; state.candidate.empty() && m_device_slots[i] != 0) {
        const auto &paired = m_candidates_devices[state.reference.front().run->group];
        state.is_on_unpaired_device = !paired.empty() && paired.count(m_device_slots[i] - 1) == 0;
      }
    }
    return std::move(m_states);
  }

private:
  using device = model::device_record;

  struct known_benchmark {
    std::size_t number = 0;
    std::vector<std::size_t> axis_order;
  };

  std::map<int, std::size_t> assign_devices(const run_digest &run) {
    std::vector<device> used;
    std::map<int, std::size_t> by_id;
    for (const int id : run.devices) {
      const auto own = device_of(run.run, id);
      const auto stands_for_it = [&](const device &each) {
        return m_goes_by_model && each.name == own.name;
      };
      by_id[id] = static_cast<std::size_t>(std::find_if(used.begin(), used.end(), stands_for_it) -
                                           used.begin());
      if (by_id[id] == used.size()) {
        used.push_back(own);
      }
    }
    std::vector<bool (*)(const device &, const device &)> likenesses{
        [](const device &a, const device &b) { return !a.uuid.empty() && a.uuid == b.uuid; },
        [](const device &a, const device &b) { return a.name == b.name && a.id == b.id; },
        [](const device &a, const device &b) { return a.name == b.name; }};
    if (run.has_chosen_devices) {
      likenesses.clear();
    }
    const auto slots = assign_slots(m_devices[run.group], used, likenesses);
    for (auto &each : by_id) {
      each.second = slots[each.second];
    }
    return by_id;
  }

  /// Benchmarks with one name and the same axes go by position, or by index if one was left out.
  std::vector<known_benchmark> assign_benchmarks(const run_digest &run) {
    const auto &benchmarks = run.run.benchmarks;
    std::vector<known_benchmark> known(benchmarks.size());
    std::vector<std::string> families(benchmarks.size());
    std::map<std::string, std::vector<std::size_t>> indices;
    for (std::size_t i = 0; i < benchmarks.size(); ++i) {
      known[i].axis_order = axes_by_name(benchmarks[i]);
      append_part(families[i], run.group);
      append_part(families[i], benchmarks[i].name);
      for (const auto axis : known[i].axis_order) {
        append_part(families[i], benchmarks[i].axes[axis].name);
      }
      // A benchmark may be selected twice.
      auto &of_family = indices[families[i]];
      if (std::find(of_family.begin(), of_family.end(), benchmarks[i].index) == of_family.end()) {
        of_family.push_back(benchmarks[i].index);
      }
    }

    std::map<std::pair<std::string_view, std::size_t>, std::size_t> slot_by_index;
    for (const auto &[family, of_family] : indices) {
      auto &earlier = m_namesakes[family];
      std::vector<bool (*)(const std::size_t &, const std::size_t &)> likenesses;
      if (earlier.size() != of_family.size()) {
        likenesses.push_back([](const std::size_t &a, const std::size_t &b) { return a == b; });
      }
      const auto slots = assign_slots(earlier, of_family, likenesses);
      for (std::size_t i = 0; i < slots.size(); ++i) {
        slot_by_index[{family, of_family[i]}] = slots[i];
      }
    }

    for (std::size_t i = 0; i < benchmarks.size(); ++i) {
      const auto [found, is_new] = m_numbers.try_emplace(
          {families[i], slot_by_index.at({families[i], benchmarks[i].index})}, m_titles.size());
      if (is_new) {
        add_title(run.group, benchmarks[i].name);
      }
      known[i].number = found->second;
    }
    return known;
  }

  void add_title(const std::string &group, const std::string &name) {
    const auto title = group.empty() ? name : fmt::format("{}: {}", group, name);
    const auto uses = ++m_title_uses[title];
    m_titles.push_back(uses == 1 ? title : fmt::format("{} ({})", title, uses));
  }

  bool m_goes_by_model;
  std::map<std::string, std::vector<device>> m_devices;
  std::map<std::string, std::vector<std::size_t>> m_namesakes;
  std::map<std::pair<std::string, std::size_t>, std::size_t> m_numbers;
  std::vector<std::string> m_titles;
  std::map<std::string, std::size_t> m_title_uses;
  std::map<std::pair<std::size_t, std::size_t>, std::size_t> m_tables;
  std::unordered_map<std::string, std::size_t> m_positions;
  std::vector<matched_state> m_states;
  /// For each of those, its device's slot plus one, or 0.
  std::vector<std::size_t> m_device_slots;
  std::map<std::string, std::set<std::size_t>> m_candidates_devices;
};

} // namespace

std::vector<matched_state> match_states(const std::vector<run_digest> &reference,
                                        const std::vector<run_digest> &candidate) {
  matcher states{are_dealt_among_gpus(reference, candidate)};
  for (const auto &run : reference) {
    states.add(run, &matched_state::reference);
  }
  for (const auto &run : candidate) {
    states.add(run, &matched_state::candidate);
  }
  return states.take();
}

model::device_record device_of(const model::run_record &run, int id) {
  for (const auto &context : run.contexts) {
    for (const auto &device : context.devices) {
      if (device.id == id) {
        return device;
      }
    }
  }
  model::device_record unknown;
  unknown.id = id;
  return unknown;
}

} // namespace nvbench::compare
