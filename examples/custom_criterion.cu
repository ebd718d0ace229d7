// A stopping criterion of one's own. Its parameter becomes the flag `--patience`.
#include <nvbench/nvbench.cuh>
#include <nvbench/test_kernels.cuh>

/// Stops once the fastest time has stood for `patience` samples.
class best_stands final : public nvbench::stopping_criterion_base {
public:
  best_stands() : stopping_criterion_base{"best-stands", {{"patience", nvbench::int64_t{50}}}} {}

protected:
  void do_initialize() override {
    m_best = std::numeric_limits<double>::infinity();
    m_samples_since_best = 0;
  }

  void do_add_measurement(nvbench::float64_t seconds) override {
    m_samples_since_best = seconds < m_best ? 0 : m_samples_since_best + 1;
    m_best = std::min(m_best, seconds);
  }

  bool do_is_finished() override { return m_samples_since_best >= m_params.get_int64("patience"); }

private:
  double m_best = 0;
  nvbench::int64_t m_samples_since_best = 0;
};
NVBENCH_REGISTER_CRITERION(best_stands);

void spin(nvbench::state &state) {
  state.exec([](nvbench::launch &launch) {
    nvbench::sleep_kernel<<<1, 1, 0, launch.get_stream()>>>(20e-6);
  });
}
NVBENCH_BENCH(spin).set_stopping_criterion("best-stands");
