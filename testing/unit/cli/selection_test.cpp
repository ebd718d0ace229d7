#include "command_line.hpp"

#include <nvbench/cli/help.hpp>
#include <nvbench/criterion_manager.cuh>

#include <cstdlib>
#include <iostream>

namespace nvbench::cli::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Optional;

std::vector<std::size_t> indices(const words &args) {
  std::vector<std::size_t> found;
  for (const auto &each : select(args)) {
    found.push_back(each.index);
  }
  return found;
}

/// As `stdrel min-time=1`, for the first benchmark selected.
std::string criterion(const words &args, const benchmarks &program = usual_program()) {
  const auto chosen = select(args, program).at(0).chosen;
  auto text = chosen.stopping_criterion;
  for (const auto &[name, value] : chosen.criterion_parameters.get_entries()) {
    text += " " + name + "=" + model::to_text(value);
  }
  return text;
}

void register_criterion(const std::string &name, const criterion_params &params) {
  struct finished_at_once final : stopping_criterion_base {
    using stopping_criterion_base::stopping_criterion_base;
    void do_initialize() override {}
    void do_add_measurement(double) override {}
    bool do_is_finished() override { return true; }
  };
  criterion_manager::get().add(std::make_unique<finished_at_once>(name, params));
}

TEST(selection, goes_by_name_and_then_by_index) {
  EXPECT_THAT(indices({}), ElementsAre(0, 1, 2, 3, 4));
  EXPECT_THAT(indices({"-b", "2d_conv", "-b", "copy", "--benchmark", "copy"}),
              ElementsAre(2, 0, 0));
  EXPECT_THAT(indices({"-b", "scan"}), ElementsAre(1, 3));
  EXPECT_THAT(indices({"-b", "3", "-b", "0"}), ElementsAre(3, 4));
  EXPECT_THAT(refusal({"-b", "99"}), AllOf(HasSubstr("last index is 4"), HasSubstr("'2d_conv'")));
  EXPECT_THAT(refusal({"-b", "2x"}), HasSubstr("no benchmark '2x'"));
  EXPECT_THAT(refusal({"-b", "0"}, {}), HasSubstr("there are none"));
}

TEST(selection, puts_own_options_over_leading_ones_over_code) {
  auto program = usual_program();
  program[0].chosen.min_samples = 1;
  program[0].chosen.timeout = 1;
  program[0].chosen.skip_time = 1;
  const auto selected = select({"--timeout", "2", "--skip-time", "2", "-b", "copy", "--skip-time",
                                "9", "--skip-time", "3", "-b", "copy"},
                               program);
  EXPECT_EQ(selected.at(0).chosen.min_samples, 1);
  EXPECT_EQ(selected.at(0).chosen.timeout, 2);
  EXPECT_EQ(selected.at(0).chosen.skip_time, 3);
  EXPECT_EQ(selected.at(1).chosen.skip_time, 2);
}

TEST(selection, applies_a_leading_axis_where_it_exists) {
  const auto selected = select({"-a", "N=7"});
  ASSERT_EQ(selected.size(), 5U);
  EXPECT_THAT(selected[0].axes[1].values, ElementsAre(std::int64_t{7}));
  EXPECT_THAT(selected[1].axes[0].values, ElementsAre(std::int64_t{7}));
  EXPECT_THAT(refusal({"-a", "Q=1", "-b", "scan"}), HasSubstr("no axis 'Q'"));
  EXPECT_THAT(refusal({"-b", "copy", "-b", "2d_conv", "-a", "N=1"}), HasSubstr("'2d_conv'"));
}

TEST(selection, reads_the_last_axis_option_against_the_declared_axis) {
  const auto selected =
      select({"-a", "T=I32", "-a", "P=7", "-b", "copy", "-a", "T=F32", "-a", "P=9", "-a", "P=2^5"});
  EXPECT_THAT(selected.at(0).axes[0].active_types, ElementsAre(1));
  EXPECT_EQ(selected.at(0).axes[2].label_at(0), "2^5");
}

TEST(devices, count_once_each) {
  EXPECT_THAT(parse({"-d", "0,1"}).leading.devices, Optional(ElementsAre(0, 1)));
  EXPECT_THAT(parse({"--device", "[0,0]"}).leading.devices, Optional(ElementsAre(0)));
  EXPECT_THAT(parse({"-d", "5", "--devices", "[2, 0:2]"}).leading.devices,
              Optional(ElementsAre(2, 0, 1)));
}

TEST(devices, are_checked_only_for_gpu_benchmarks) {
  auto program = usual_program();
  program[0].is_cpu_only = true;
  program[1].devices = {0};
  EXPECT_EQ(select({"-d", "999", "-b", "copy"}, program).at(0).devices, std::nullopt);
  EXPECT_EQ(select({"-d", "999", "-b", "1", "-d", "all"}, program).at(0).devices, std::nullopt);
  EXPECT_THAT(select({"-b", "1"}, program).at(0).devices, Optional(ElementsAre(0)));
  EXPECT_THAT(refusal({"-d", "999"}, program), HasSubstr("device 999"));
}

TEST(criteria, are_selected_by_their_parameters) {
  EXPECT_EQ(criterion({}), "precision");
  EXPECT_EQ(criterion({"--min-time", "9", "--min-time", "250ms"}), "stdrel min-time=0.25");
  EXPECT_EQ(criterion({"--max-noise", "0.7"}), "stdrel max-noise=0.007");
  EXPECT_EQ(criterion({"--max-noise", "300"}), "stdrel max-noise=3");
  EXPECT_EQ(criterion({"--target-samples", "1K"}), "sample-count target-samples=1000");
  EXPECT_EQ(criterion({"--min-r2", "0.5", "--stopping-criterion", "entropy"}),
            "entropy min-r2=0.5");

  auto program = usual_program();
  program[0].chosen.stopping_criterion = "stdrel";
  EXPECT_EQ(criterion({}, program), "stdrel");
  EXPECT_EQ(criterion({"--precision", "1%"}, program), "precision precision=0.01");
}

TEST(criteria, may_not_clash_in_one_scope) {
  EXPECT_THAT(refusal({"--min-time", "1", "--precision", "1"}),
              AllOf(HasSubstr("--min-time"), HasSubstr("--precision")));
  EXPECT_THAT(refusal({"-b", "copy", "--min-time", "1", "--stopping-criterion", "entropy"}),
              AllOf(HasSubstr("'stdrel'"), HasSubstr("'entropy'")));
}

TEST(criteria, of_a_benchmark_win_over_leading_ones) {
  EXPECT_EQ(criterion({"--min-time", "1", "-b", "copy", "--stopping-criterion", "entropy"}),
            "entropy");
  EXPECT_EQ(criterion({"--min-time", "1", "-b", "copy", "--precision", "2"}),
            "precision precision=0.02");
  EXPECT_EQ(criterion({"--min-time", "1", "-b", "copy", "--max-noise", "2"}),
            "stdrel min-time=1 max-noise=0.02");
  EXPECT_THAT(refusal({"--min-time", "x", "-b", "copy", "--precision", "2"}), HasSubstr("'x'"));
}

TEST(custom_criteria, get_flags_of_their_own_types) {
  register_criterion("cli-laps",
                     {{"cli-limit", std::int64_t{3}}, {"cli-mode", std::string{"fast"}}});
  register_criterion("cli-drift", {{"cli-limit", 0.5}});

  EXPECT_EQ(criterion({"--cli-limit", "1K", "--cli-mode", "a,b"}),
            "cli-laps cli-limit=1000 cli-mode=a,b");
  EXPECT_EQ(criterion({"--cli-limit", "-0.25", "-b", "copy", "--stopping-criterion", "cli-drift"}),
            "cli-drift cli-limit=-0.25");
  EXPECT_THAT(refusal({"--cli-limit", "0.25", "--cli-mode", "x"}), HasSubstr("not a whole number"));
  EXPECT_THAT(refusal({"--cli-limit", "1"}), HasSubstr("choose one with --stopping-criterion"));
  EXPECT_THAT(help_text(), AllOf(HasSubstr("--cli-limit INTEGER"), HasSubstr("--cli-limit NUMBER"),
                                 HasSubstr("--cli-mode TEXT")));

  auto program = usual_program();
  program[0].chosen.stopping_criterion = "cli-drift";
  EXPECT_EQ(criterion({"-b", "copy", "--cli-limit", "1.5"}, program), "cli-drift cli-limit=1.5");
}

/// A criterion cannot be unregistered, so one that would disturb other tests gets its own process.
template <typename Describe>
void expect_with_parameter(const std::string &name, const Describe &describe,
                           const char *expected) {
  const auto in_child = [&] {
    register_criterion("mine", {{name, 1.0}});
    std::cerr << describe();
    std::_Exit(0);
  };
  EXPECT_EXIT(in_child(), testing::ExitedWithCode(0), expected);
}

TEST(custom_criteria_DeathTest, may_share_a_built_in_parameter) {
  const auto both = [] {
    return criterion({"--max-noise", "2"}) + ", " +
           criterion({"--max-noise", "2", "--stopping-criterion", "mine"});
  };
  expect_with_parameter("max-noise", both, "stdrel max-noise=0.02, mine max-noise=0.02");
}

TEST(custom_criteria_DeathTest, need_names_that_can_be_flags) {
  const auto reason = [] { return refusal({}); };
  expect_with_parameter("timeout", reason, "'timeout' of .*'mine' has the name of a built-in flag");
  expect_with_parameter("a,b c", reason, "cannot be a flag");
}

} // namespace
} // namespace nvbench::cli::test
