#include <nvbench/compare/differences.hpp>

#include <nvbench/compare/matching.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>

namespace nvbench::compare {
namespace {

using facts = std::map<std::string, std::set<std::string>>;

facts facts_of(const std::vector<run_readings> &runs) {
  facts found;
  const auto note = [&](const std::string &subject, const std::string &fact) {
    if (!fact.empty()) {
      found[subject].insert(fact);
    }
  };
  for (const auto &each : runs) {
    for (const auto &[subject, methods] : each.methods) {
      found[subject].insert(methods.begin(), methods.end());
    }
    for (const auto &context : each.run.contexts) {
      note("Host", context.host);
      note("System", context.system);
      note("CPU", context.cpu);
      note("Driver", context.driver);
      note("Driver's CUDA", context.driver_cuda);
      note("Toolkit", context.toolkit);
      for (const auto &[name, held] : context.flags.get_entries()) {
        note("--" + name, model::to_text(held));
      }
      for (const auto &[name, held] : context.user.get_entries()) {
        note("Context " + name, model::to_text(held));
      }
    }
    for (const int id : each.devices) {
      const auto device = device_of(each.run, id);
      note("GPU", device.name);
      note("GPU index", fmt::to_string(id));
      note("GPU UUID", device.uuid);
      if (device.has_ecc) {
        note("GPU ECC", *device.has_ecc ? "on" : "off");
      }
      for (const auto *key : {"sm_default_clock_rate", "global_memory_bus_peak_clock_rate",
                              "number_of_sms", "ptx_version"}) {
        if (const auto *held = model::find_value(device.properties, key)) {
          note(fmt::format("GPU {}", key), model::to_text(*held));
        }
      }
    }
  }
  return found;
}

} // namespace

std::vector<difference> find_differences(const std::vector<run_readings> &reference,
                                         const std::vector<run_readings> &candidate) {
  const auto after = facts_of(candidate);
  std::vector<difference> found;
  for (const auto &[subject, before] : facts_of(reference)) {
    if (const auto other = after.find(subject); other != after.end() && other->second != before) {
      found.push_back({subject, fmt::to_string(fmt::join(before, ", ")),
                       fmt::to_string(fmt::join(other->second, ", "))});
    }
  }
  return found;
}

} // namespace nvbench::compare
