#include <nvbench/app/output_check.hpp>
#include <nvbench/app/write_output.hpp>
#include <nvbench/cli/flags.hpp>
#include <nvbench/embed/stored.hpp>
#include <nvbench/model/access.hpp>
#include <nvbench/model/choices.hpp>
#include <nvbench/report/html/html.hpp>
#include <nvbench/report/markdown.hpp>
#include <nvbench/report/units.hpp>
#include <nvbench/results/read.hpp>
#include <nvbench/results/write.hpp>
#include <nvbench/support/escape.hpp>

namespace nvbench::embed {
namespace {

template <typename Action>
auto with_standard_errors(const Action &act) {
  try {
    return act();
  } catch (const results::not_a_result &refusal) {
    throw not_a_result{refusal.what()};
  } catch (const support::usage_error &refusal) {
    throw std::invalid_argument{refusal.what()};
  }
}

template <typename Writer>
std::string written_by(const Writer &write) {
  std::string text;
  support::text_sink out{[&](std::string_view piece) { text += piece; }};
  write(out);
  out.flush();
  return text;
}

model::state_record state_of(const stored::test_row &row) {
  const auto &[measured, given, test, outcome, reason] = row;
  auto made = measured ? *measured->record : model::state_record{};
  made.warnings.clear();
  for (const auto &[code, text] : given) {
    made.warnings.push_back({code, text});
  }
  for (const auto each : {model::status::skipped, model::status::failed}) {
    if (outcome == model::name_of(each)) {
      made = {};
      made.outcome = each;
      made.reason = reason;
    }
  }
  made.summaries.push_back(
      {model::intern({"nv/python/test", {}, {}, {}, "It repeats the axes."}), test, {}});
  return made;
}

} // namespace

struct stored::content : results::stored_results {};

stored::stored() {
  content none;
  none.run.contexts.emplace_back();
  m_read = std::make_shared<content>(std::move(none));
}

stored::stored(const std::string &path) {
  results::read_options options;
  options.keeps_side_file_names = true;
  m_read = std::make_shared<content>(
      content{with_standard_errors([&] { return results::read_results(path, options); })});
}

stored::stored(const model::results &finished) {
  content copy{{*finished.run, {}, finished.partial_reason, {}}};
  copy.states.resize(copy.run.benchmarks.size());
  finished.for_every_state(
      [&](const model::state_record &each) { copy.states[each.place.benchmark].push_back(each); });
  m_read = std::make_shared<content>(std::move(copy));
}

stored::stored(const std::vector<tested_benchmark> &benchmarks, const strings &args,
               const strings &context, const std::string &partial_reason) {
  content made{{{args, {}, {}}, {}, partial_reason, {}}};
  bool has_gpu = false;
  for (const auto &[declared, rows] : benchmarks) {
    auto &swept = made.run.benchmarks.emplace_back(detail::access::to_record(*declared));
    swept.index = made.states.size();
    swept.devices = model::device_ids(swept);
    has_gpu = has_gpu || !swept.is_cpu_only;
    auto &states = made.states.emplace_back();
    for (const auto &row : rows) {
      const model::planned_state place{static_cast<std::uint32_t>(swept.index),
                                       model::device_slots(swept).front(), states.size()};
      states.emplace_back(state_of(row)).place = place;
    }
    made.run.planned_states += rows.size();
  }
  strings flags{"python"};
  for (const auto &each : context) {
    flags.push_back("--context=" + each);
  }
  made.run.contexts.emplace_back(model::capture_context(has_gpu)).user =
      with_standard_errors([&] { return cli::parse_options(flags).user_context; });
  m_read = std::make_shared<content>(std::move(made));
}

strings stored::notes() const { return m_read->notes; }
std::string stored::closing_line() const { return report::closing_line(m_read->view()); }

std::string stored::outline() const {
  auto without_states = m_read->view();
  without_states.for_each_state = [](auto &&...) {};
  return written_by([&](auto &out) { results::write_json(out, without_states, {}); });
}

std::vector<stored::state_row> stored::states(std::size_t benchmark) const {
  const auto &swept = m_read->run.benchmarks.at(benchmark);
  std::vector<state_row> found;
  for (const auto &each : m_read->states[benchmark]) {
    const auto at = model::axis_positions(swept, each.place.configuration);
    const auto *taken = main_series(each);
    std::optional<std::pair<double, double>> range;
    if (taken != nullptr && taken->interval) {
      range.emplace(taken->interval->low, taken->interval->high);
    }
    warnings coded;
    for (const auto &[code, text] : each.warnings) {
      coded.emplace_back(code, text);
    }
    found.emplace_back(model::state_name(swept, each.place.device, at), each.place.device,
                       model::type_config_index(swept, at), model::name_of(each.outcome),
                       each.reason, std::move(coded),
                       taken != nullptr ? std::optional{taken->mean} : std::nullopt, range);
  }
  return found;
}

std::vector<stored::coordinate> stored::coordinates(std::size_t benchmark,
                                                    std::size_t state) const {
  const auto &swept = m_read->run.benchmarks.at(benchmark);
  const auto at =
      model::axis_positions(swept, m_read->states[benchmark].at(state).place.configuration);
  std::vector<coordinate> found;
  for (std::size_t i = 0; i < at.size(); ++i) {
    const auto &of = swept.axes[i];
    const auto held = of.value_at(at[i]);
    found.emplace_back(held, model::to_text(held), of.input_string_at(at[i]), of.label_at(at[i]));
  }
  return found;
}

void stored::for_each_summary(std::size_t benchmark, std::size_t state,
                              const summary_visitor &visit) const {
  for (const auto &each : m_read->states.at(benchmark).at(state).summaries) {
    visit(each.label, each.figure, each.extras);
  }
}

std::vector<float> stored::samples(std::size_t benchmark, std::size_t state) const {
  const auto *taken = main_series(m_read->states.at(benchmark).at(state));
  return taken != nullptr ? taken->samples : std::vector<float>{};
}

std::vector<float> stored::frequencies(std::size_t benchmark, std::size_t state) const {
  const auto *taken = main_series(m_read->states.at(benchmark).at(state));
  return taken != nullptr ? results::sm_clock_of_each_sample(*taken) : std::vector<float>{};
}

std::vector<stored::table> stored::tables(const strings &flags, std::size_t most_rows) const {
  auto plain = m_read->view();
  plain.tables = with_standard_errors([&] {
    cli::table_options asked;
    cli::apply_flags({cli::table_flags(asked)}, flags);
    return cli::plan_tables(asked, plain.run->benchmarks, plain.tables.contests);
  });
  report::results_with_chosen_columns chosen{plain};
  if (const auto complaint = chosen.complaint(); !complaint.empty()) {
    throw std::invalid_argument{"Cannot use --columns: " + complaint};
  }
  std::vector<table> found;
  for (std::size_t index = 0; index < m_read->states.size(); ++index) {
    for (const auto device : model::device_slots(m_read->run.benchmarks[index])) {
      report::for_each_table(chosen, index, device, [&](const report::table &whole) {
        std::vector<strings> rows;
        std::size_t count = 0;
        whole.for_each_row([&](const strings &cells) {
          if (count++ < most_rows) {
            rows.push_back(cells);
          }
        });
        found.emplace_back(index, device, whole.headings, std::move(rows), count);
      });
    }
  }
  return found;
}

std::string stored::json() const {
  return written_by([&](auto &out) { report::write_json(out, m_read->view()); });
}

std::string stored::html() const {
  return written_by([&](auto &out) { report::write_html(out, m_read->view()); });
}

void stored::save(const std::string &path) const {
  const model::output_request output{model::output_format::json, path};
  with_standard_errors([&] { app::prepare_outputs({{output}, {}}); });
  app::write_output(output, m_read->view());
}

std::vector<std::pair<std::string_view, std::optional<std::string>>> words_of(summary_label label) {
  const auto &words = *static_cast<const model::summary_label *>(label);
  std::vector<std::pair<std::string_view, std::optional<std::string>>> found{{"tag", words.tag}};
  for (const auto &key : model::label_keys) {
    found.emplace_back(key.name, words.*key.field);
  }
  return found;
}

std::string markdown_table(const strings &headings, const std::vector<strings> &rows) {
  const auto for_each_row = [&](const report::row_visitor &visit) {
    for (auto cells : rows) {
      cells.resize(headings.size());
      visit(cells);
    }
  };
  return written_by([&](auto &out) {
    report::write_markdown_table(out, {headings, for_each_row}, false);
  });
}

std::string markdown_text(std::string_view text) { return support::markdown_text(text); }

std::string readable(double figure, std::string_view hint) {
  return report::readable(figure, hint);
}

std::string suggest(std::string_view typed, const strings &choices) {
  return model::suggest(typed, choices);
}

std::vector<std::pair<std::string_view, std::string_view>> kind_names() {
  std::vector<std::pair<std::string_view, std::string_view>> names;
  names.reserve(model::kind_table.size());
  for (const auto &row : model::kind_table) {
    names.emplace_back(row.name, row.log_name);
  }
  return names;
}

} // namespace nvbench::embed
