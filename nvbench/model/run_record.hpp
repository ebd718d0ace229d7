// What a run's reports need besides its states.
#pragma once

#include <nvbench/device_info.cuh>
#include <nvbench/model/benchmark_record.hpp>
#include <nvbench/model/state_record.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace nvbench::model {

struct device_record {
  int id = 0;
  std::string name;
  std::string uuid;
  std::string pci_bus_id;
  bool has_ecc = false;
  /// Integers under their JSON keys, which are also the names of `device_info`'s getters.
  named_values properties;
};

device_record describe_device(const device_info &device);

/// When and where states were measured. What is unknown or was not used is empty.
struct context_record {
  /// UTC, as `2027-01-02T03:04:05Z`.
  std::string date;
  std::string host;
  std::string system;
  std::string cpu;
  std::string driver;
  std::string driver_cuda;
  std::string toolkit;
  std::vector<device_record> devices;
  /// The number of states that were finished before this context's first.
  std::uint64_t first_state = 0;
};

struct run_record {
  std::vector<std::string> args;
  /// The run's start, then one for each `--resume`.
  std::vector<context_record> contexts;
  /// With their devices resolved.
  std::vector<benchmark_record> benchmarks;
  std::uint64_t planned_states = 0;
};

/// Empty for an id that no device has.
std::string device_name(const run_record &run, int id);

/// As `copy [Device=0 T=I32 N=2^20]`.
std::string short_description(const run_record &run, const planned_state &place);

struct tally {
  std::array<std::uint64_t, 3> by_status{};

  std::uint64_t &operator[](status outcome) { return by_status[static_cast<std::size_t>(outcome)]; }
  std::uint64_t operator[](status outcome) const {
    return by_status[static_cast<std::size_t>(outcome)];
  }
  [[nodiscard]] std::uint64_t total() const { return by_status[0] + by_status[1] + by_status[2]; }
};

/// The record is only lent for the call.
using state_visitor = std::function<void(const state_record &)>;

/// A run whose states need not fit in memory: a report reads them as often as it likes.
struct results {
  const run_record *run = nullptr;
  /// Visits one benchmark's finished states, in the order in which they ran.
  std::function<void(std::size_t benchmark, const state_visitor &)> for_each_state;
  tally counts;
  /// Why some planned states have no result; empty for a whole run.
  std::string partial_reason;

  void for_every_state(const state_visitor &visit) const;
};

} // namespace nvbench::model
