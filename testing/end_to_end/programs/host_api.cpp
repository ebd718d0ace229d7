// The ways in which NVBench's users declare benchmarks. Much of the test is that this compiles.
namespace nvbench {
struct state;
}
void forward_declared(nvbench::state &state);

#include "host_support.hpp"

enum class color { red, green };
enum shape { circle, square };
struct opaque {};
struct named {};
template <typename T>
struct box {};

NVBENCH_DECLARE_TYPE_STRINGS(named, "Named", "a named type");
NVBENCH_DECLARE_ENUM_TYPE_STRINGS(
    color, [](color value) { return value == color::red ? "Red" : "Green"; },
    [](auto) { return std::string{"a color"}; })

template <typename T>
struct nvbench::type_strings<box<T>> {
  static std::string input_string() { return "Box" + type_strings<T>::input_string(); }
  static const char *description() { return "boxed"; }
};

void forward_declared(nvbench::state &state) { exec_briefly(state); }

namespace {

using nvbench::type_list;
namespace tl = nvbench::tl;

static_assert(tl::size<type_list<int, char>>::value == 2 && tl::size<type_list<>>{} == 0);
static_assert(std::is_same_v<tl::get<1, type_list<int, char, int>>, char>);
static_assert(
    std::is_same_v<tl::concat<type_list<int>, type_list<char, int>>, type_list<int, char, int>>);
static_assert(
    std::is_same_v<tl::cartesian_product<type_list<type_list<int, char>, type_list<float, long>>>,
                   type_list<type_list<int, float>, type_list<int, long>, type_list<char, float>,
                             type_list<char, long>>>);
static_assert(std::is_base_of_v<std::integral_constant<shape, square>, nvbench::enum_type<square>>);
static_assert(std::is_same_v<decltype(nvbench::range(1, 2)), std::vector<nvbench::int64_t>>);
static_assert(std::is_same_v<decltype(nvbench::range(1.F, 2.F)), std::vector<double>>);
static_assert(NVBENCH_VERSION >= NVBENCH_VERSION_MINOR * 100);

template <typename... Ts>
void typed(nvbench::state &state, type_list<Ts...>) {
  std::string names;
  tl::foreach<type_list<Ts...>>([&](auto wrapped) {
    names += nvbench::type_strings<typename decltype(wrapped)::type>::input_string() + ";";
  });
  state.add_summary("instantiated").set_string("value", names);
  exec_briefly(state);
}

using all_kinds =
    type_list<nvbench::uint8_t, double, opaque, named, box<int>, std::pair<int, float>,
              std::integral_constant<unsigned, 7>, nvbench::enum_type<color::green>,
              nvbench::enum_type<square>, nvbench::enum_type<true>>;
NVBENCH_BENCH_TYPES(typed, NVBENCH_TYPE_AXES(all_kinds)).set_name("names").set_is_cpu_only(true);

using two = type_list<int, float>;
NVBENCH_BENCH_TYPES(typed, NVBENCH_TYPE_AXES(two, nvbench::enum_type_list<1, 2, 3>))
    .set_name("order")
    .set_is_cpu_only(true)
    .add_int64_axis("A", {1, 2})
    .add_string_axis("B", {"x", "y"});

using one = type_list<int>;
NVBENCH_BENCH_TYPES(typed, NVBENCH_TYPE_AXES(one, one, one, one, one))
    .set_name("five")
    .set_is_cpu_only(true);

int overloaded(nvbench::state &state) {
  exec_briefly(state);
  return 1;
}
[[maybe_unused]] void overloaded(int) {}
void (*const pointer)(nvbench::state &) = forward_declared;
template <typename, int>
void templated(nvbench::state &state) {
  exec_briefly(state);
}

NVBENCH_BENCH(overloaded).set_is_cpu_only(true);
NVBENCH_BENCH(pointer).set_is_cpu_only(true);
NVBENCH_BENCH(templated<int, 2>).set_is_cpu_only(true);

NVBENCH_DEFINE_CALLABLE(forward_declared, plain_callable);

bool register_in_a_function() {
  for (const auto *name : {"looped_a", "looped_b"}) {
    NVBENCH_BENCH(overloaded).set_name(name).set_is_cpu_only(true);
  }
  NVBENCH_BENCH_TYPES(typed, NVBENCH_TYPE_AXES(one)).set_name("local_typed").set_is_cpu_only(true);
  nvbench::benchmark_manager::get()
      .add(std::make_unique<nvbench::benchmark<plain_callable>>())
      .set_name("by_hand")
      .set_is_cpu_only(true);
  return true;
}
const bool has_registered = register_in_a_function();

void getters(nvbench::state &state) {
  const auto &frozen = state;
  const auto note = [&](const char *tag, const std::string &text) {
    state.add_summary(tag).set_string("value", text);
  };
  note("description", frozen.get_short_description());
  note("values", std::to_string(frozen.get_int64("N")) + frozen.get_string("S{ct} %") +
                     std::to_string(frozen.get_float64("Q")));
  const std::string_view fallback = frozen.get_string_or_default("None", std::string(40, 'f'));
  note("defaults", std::to_string(frozen.get_int64_or_default("None", 5)) +
                       std::string{fallback.substr(38)} +
                       std::to_string(frozen.get_int64_or_default("N", 5)));
  note("benchmark", frozen.get_benchmark().get_name() +
                        std::to_string(frozen.get_benchmark().get_config_count()));
  note("settings", frozen.get_stopping_criterion() + std::to_string(frozen.get_min_samples()) +
                       " " +
                       std::to_string(frozen.get_criterion_params().get_float64("max-noise")));
  exec_briefly(state);
}
NVBENCH_BENCH(getters)
    .set_is_cpu_only(true)
    .set_min_samples(3)
    .set_min_time(0.01)
    .add_int64_power_of_two_axis("N", {3})
    .add_string_axis("S{ct} %", {"s"})
    .add_float64_axis("Q", nvbench::range(0.1F, 0.3F, 0.1F));

class fixed_count final : public nvbench::stopping_criterion_base {
public:
  fixed_count()
      : stopping_criterion_base{"fixed",
                                {{"fixed-count", nvbench::int64_t{25}},
                                 {"fixed-label", "none"},
                                 {"fixed-scale", 1.0}}} {}

protected:
  void do_initialize() override { m_count = 0; }
  void do_add_measurement(double) override { ++m_count; }
  bool do_is_finished() override { return m_count >= m_params.get_int64("fixed-count"); }

private:
  nvbench::int64_t m_count = 0;
};
NVBENCH_REGISTER_CRITERION(fixed_count);

} // namespace
