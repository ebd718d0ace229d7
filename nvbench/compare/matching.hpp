// Finds each state's counterparts in the other runs.
#pragma once

#include <nvbench/compare/run_readings.hpp>

#include <cstddef>
#include <string>
#include <vector>

namespace nvbench::compare {

struct occurrence {
  const run_readings *run = nullptr;
  const state_reading *state = nullptr;
};

struct matched_state {
  /// Equal for the states of one benchmark on one device.
  std::size_t table = 0;
  /// The benchmark's name, with what tells it from others of that name.
  std::string title;
  /// In the order of the runs.
  std::vector<occurrence> reference;
  std::vector<occurrence> candidate;
  /// Its table holds the states of all GPUs of one model.
  bool goes_by_model = false;
};

/// States match by group, benchmark, device and axis values, whatever their labels and order. The
/// result points into its arguments, and lists the reference's states first.
std::vector<matched_state> match_states(const std::vector<run_readings> &reference,
                                        const std::vector<run_readings> &candidate);

/// The device with that id; one with no name if the run does not describe it.
model::device_record device_of(const model::run_record &run, int id);

} // namespace nvbench::compare
