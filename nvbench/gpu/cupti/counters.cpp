// Hardware counters, through CUPTI's range profiler.
#include <nvbench/config.cuh>

#ifdef NVBENCH_HAS_CUPTI

#include <nvbench/gpu/cupti/library.hpp>
#include <nvbench/gpu/cupti/metrics.hpp>
#include <nvbench/gpu/unavailable.hpp>

#include <cupti_range_profiler.h>
#include <cupti_target.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>
#include <utility>

namespace nvbench::gpu {
namespace {

class profiler_attachment {
public:
  explicit profiler_attachment(int device_id) : m_attachment{device_id}, m_device_id{device_id} {
    auto params = NVBENCH_CUPTI_PARAMS(CUpti_Profiler_Initialize_Params, pPriv);
    NVBENCH_CUPTI(cuptiProfilerInitialize)(&params);
  }

  ~profiler_attachment() {
    auto params = NVBENCH_CUPTI_PARAMS(CUpti_Profiler_DeInitialize_Params, pPriv);
    NVBENCH_CUPTI(cuptiProfilerDeInitialize).attempt(&params);
  }

  [[nodiscard]] std::string chip() const {
    auto params = NVBENCH_CUPTI_PARAMS(CUpti_Device_GetChipName_Params, pChipName);
    params.deviceIndex = static_cast<std::size_t>(m_device_id);
    NVBENCH_CUPTI(cuptiDeviceGetChipName)(&params);
    return params.pChipName;
  }

private:
  cupti::attachment m_attachment;
  int m_device_id;
};

CUcontext context_to_profile() {
  auto *context = static_cast<CUcontext>(current_context());
  if (context == nullptr) {
    static_cast<void>(cudaGetLastError());
    throw unavailable{
        "the driver gave no context for CUPTI. Check that it is as new as the toolkit."};
  }
  return context;
}

cupti::image available_counters() {
  auto params =
      NVBENCH_CUPTI_PARAMS(CUpti_Profiler_GetCounterAvailability_Params, pCounterAvailabilityImage);
  params.ctx = context_to_profile();
  NVBENCH_CUPTI(cuptiProfilerGetCounterAvailability)(&params);
  cupti::image availability(params.counterAvailabilityImageSize);
  params.pCounterAvailabilityImage = availability.data();
  NVBENCH_CUPTI(cuptiProfilerGetCounterAvailability)(&params);
  return availability;
}

void disable_range_profiler(CUpti_RangeProfiler_Object *profiler) {
  static_cast<void>(cudaDeviceSynchronize());
  auto params = NVBENCH_CUPTI_PARAMS(CUpti_RangeProfiler_Disable_Params, pRangeProfilerObject);
  params.pRangeProfilerObject = profiler;
  NVBENCH_CUPTI(cuptiRangeProfilerDisable).attempt(&params);
}

/// A group of metrics, of which the device can collect at least one.
struct scheduled_group {
  cupti::metric_host host;
  cupti::image config;
  metric_plan plan;
};

/// The passes for one group. A device has one session at a time.
class range_session {
public:
  range_session(const scheduled_group &group, counted_range range)
      : m_group{group}, m_counts_kernels{range == counted_range::kernel} {
    for (const auto &metric : group.plan.metrics) {
      m_name_pointers.push_back(metric.name.c_str());
    }
    auto enabled = NVBENCH_CUPTI_PARAMS(CUpti_RangeProfiler_Enable_Params, pRangeProfilerObject);
    enabled.ctx = context_to_profile();
    NVBENCH_CUPTI(cuptiRangeProfilerEnable)(&enabled);
    m_profiler.reset(enabled.pRangeProfilerObject, disable_range_profiler);
    prepare_counter_data();
    configure();
  }
  range_session(const range_session &) = delete;
  range_session &operator=(const range_session &) = delete;

  /// A launcher that throws leaves its pass open.
  ~range_session() {
    if (m_is_in_range) {
      auto popped = addressed(
          NVBENCH_CUPTI_PARAMS(CUpti_RangeProfiler_PopRange_Params, pRangeProfilerObject));
      NVBENCH_CUPTI(cuptiRangeProfilerPopRange).attempt(&popped);
    }
    if (m_is_started) {
      auto stopped =
          addressed(NVBENCH_CUPTI_PARAMS(CUpti_RangeProfiler_Stop_Params, isAllPassSubmitted));
      NVBENCH_CUPTI(cuptiRangeProfilerStop).attempt(&stopped);
    }
  }

  void begin_pass() {
    auto started =
        addressed(NVBENCH_CUPTI_PARAMS(CUpti_RangeProfiler_Start_Params, pRangeProfilerObject));
    NVBENCH_CUPTI(cuptiRangeProfilerStart)(&started);
    m_is_started = true;
  }

  void begin_range() {
    if (m_counts_kernels) {
      return;
    }
    auto pushed = addressed(NVBENCH_CUPTI_PARAMS(CUpti_RangeProfiler_PushRange_Params, pRangeName));
    pushed.pRangeName = "launch";
    NVBENCH_CUPTI(cuptiRangeProfilerPushRange)(&pushed);
    m_is_in_range = true;
  }

  bool end_pass() {
    if (std::exchange(m_is_in_range, false)) {
      auto popped = addressed(
          NVBENCH_CUPTI_PARAMS(CUpti_RangeProfiler_PopRange_Params, pRangeProfilerObject));
      NVBENCH_CUPTI(cuptiRangeProfilerPopRange)(&popped);
    }
    m_is_started = false;
    auto stopped =
        addressed(NVBENCH_CUPTI_PARAMS(CUpti_RangeProfiler_Stop_Params, isAllPassSubmitted));
    NVBENCH_CUPTI(cuptiRangeProfilerStop)(&stopped);
    wait_for_device();
    if (stopped.isAllPassSubmitted == 0 && ++m_passes > 2 * m_group.plan.passes) {
      throw unavailable{"CUPTI kept asking for more passes. Try fewer metrics."};
    }
    return stopped.isAllPassSubmitted != 0;
  }

  std::vector<std::vector<double>> values() {
    auto decoded =
        addressed(NVBENCH_CUPTI_PARAMS(CUpti_RangeProfiler_DecodeData_Params, numOfRangeDropped));
    NVBENCH_CUPTI(cuptiRangeProfilerDecodeData)(&decoded);
    auto held = NVBENCH_CUPTI_PARAMS(CUpti_RangeProfiler_GetCounterDataInfo_Params, numTotalRanges);
    held.pCounterDataImage = m_counter_data.data();
    held.counterDataImageSize = m_counter_data.size();
    NVBENCH_CUPTI(cuptiRangeProfilerGetCounterDataInfo)(&held);
    if (m_counts_kernels && held.numTotalRanges == range_capacity()) {
      return {};
    }
    if (decoded.numOfRangeDropped != 0 || (!m_counts_kernels && held.numTotalRanges != 1)) {
      throw unavailable{"CUPTI dropped the counts. Check that the launcher runs work on the "
                        "state's device, and try fewer metrics."};
    }
    std::vector<std::vector<double>> ranges;
    for (std::size_t range = 0; range < held.numTotalRanges; ++range) {
      ranges.push_back(m_group.host.evaluate(m_counter_data, range, m_name_pointers));
    }
    return ranges;
  }

private:
  template <typename Params>
  [[nodiscard]] Params addressed(Params params) const {
    params.pRangeProfilerObject = m_profiler.get();
    return params;
  }

  /// CUPTI says nothing of kernels that do not fit, so a spare place shows that some may not have.
  [[nodiscard]] std::uint32_t range_capacity() const {
    return m_counts_kernels ? max_counted_kernels + 2 : 1;
  }

  void prepare_counter_data() {
    auto size = addressed(
        NVBENCH_CUPTI_PARAMS(CUpti_RangeProfiler_GetCounterDataSize_Params, counterDataSize));
    size.pMetricNames = m_name_pointers.data();
    size.numMetrics = m_name_pointers.size();
    size.maxNumOfRanges = range_capacity();
    size.maxNumRangeTreeNodes = range_capacity();
    NVBENCH_CUPTI(cuptiRangeProfilerGetCounterDataSize)(&size);
    m_counter_data.resize(size.counterDataSize);

    auto params = addressed(
        NVBENCH_CUPTI_PARAMS(CUpti_RangeProfiler_CounterDataImage_Initialize_Params, pCounterData));
    params.counterDataSize = m_counter_data.size();
    params.pCounterData = m_counter_data.data();
    NVBENCH_CUPTI(cuptiRangeProfilerCounterDataImageInitialize)(&params);
  }

  void configure() {
    auto params =
        addressed(NVBENCH_CUPTI_PARAMS(CUpti_RangeProfiler_SetConfig_Params, targetNestingLevel));
    params.configSize = m_group.config.size();
    params.pConfig = m_group.config.data();
    params.counterDataImageSize = m_counter_data.size();
    params.pCounterDataImage = m_counter_data.data();
    params.range = m_counts_kernels ? CUPTI_AutoRange : CUPTI_UserRange;
    params.replayMode = CUPTI_UserReplay;
    params.maxRangesPerPass = range_capacity();
    params.numNestingLevels = 1;
    params.minNestingLevel = 1;
    params.targetNestingLevel = 1;
    NVBENCH_CUPTI(cuptiRangeProfilerSetConfig)(&params);
  }

  const scheduled_group &m_group;
  bool m_counts_kernels;
  // CUPTI keeps pointers into these, so they come before their user.
  cupti::image m_counter_data;
  std::vector<const char *> m_name_pointers;
  std::shared_ptr<CUpti_RangeProfiler_Object> m_profiler;
  std::size_t m_passes = 0;
  bool m_is_started = false;
  bool m_is_in_range = false;
};

/// Runs a session for each group in turn, and joins their values range by range.
class range_profiler final : public counter_reader {
public:
  range_profiler(int device_id, const std::vector<std::string> &names, counted_range range)
      : m_attachment{device_id}, m_range{range} {
    for (const auto &group : cupti::group_by_scope(names)) {
      // The image lists only the context's counters.
      const auto availability = group.is_for_device ? cupti::image{} : available_counters();
      scheduled_group made{cupti::metric_host{m_attachment.chip(), availability}, {}, {}};
      made.plan = made.host.schedule(group.names, made.config);
      if (const auto &known = made.plan.metrics; !known.empty()) {
        m_metrics.insert(m_metrics.end(), known.begin(), known.end());
        m_groups.push_back(std::move(made));
      }
    }
    if (m_groups.empty()) {
      throw unavailable{fmt::format("this {} cannot collect {}. --list-metrics shows what it can.",
                                    m_attachment.chip(), fmt::join(names, " or "))};
    }
    m_session.emplace(m_groups.front(), range);
  }

  void begin_pass() override { m_session->begin_pass(); }
  void begin_range() override { m_session->begin_range(); }

  bool end_pass() override {
    if (!m_session->end_pass()) {
      return false;
    }
    join(m_session->values());
    if (++m_finished_groups == m_groups.size()) {
      return true;
    }
    m_session.emplace(m_groups[m_finished_groups], m_range);
    return false;
  }

  std::vector<std::vector<double>> values() override { return m_values; }
  [[nodiscard]] const std::vector<metric_info> &metrics() const override { return m_metrics; }

private:
  void join(const std::vector<std::vector<double>> &ranges) {
    if (m_finished_groups != 0 && ranges.size() != m_values.size()) {
      throw unavailable{"the launcher's calls differ in their number of kernels. Let every call do "
                        "the same work."};
    }
    m_values.resize(ranges.size());
    for (std::size_t i = 0; i < ranges.size(); ++i) {
      m_values[i].insert(m_values[i].end(), ranges[i].begin(), ranges[i].end());
    }
  }

  profiler_attachment m_attachment;
  counted_range m_range;
  std::vector<scheduled_group> m_groups;
  std::optional<range_session> m_session;
  std::size_t m_finished_groups = 0;
  std::vector<metric_info> m_metrics;
  std::vector<std::vector<double>> m_values;
};

} // namespace

std::string chip_of(int device_id) {
  static auto &chips = *new std::map<int, std::string>;
  auto &chip = chips[device_id];
  if (chip.empty()) {
    chip = profiler_attachment{device_id}.chip();
  }
  return chip;
}

std::unique_ptr<counter_reader> read_counters(int device_id, const std::vector<std::string> &names,
                                              counted_range range) {
  return std::make_unique<range_profiler>(device_id, names, range);
}

} // namespace nvbench::gpu

#endif
