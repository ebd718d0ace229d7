#include <nvbench/report/stored_axis.hpp>

#include <algorithm>
#include <set>

namespace nvbench::report {

void drop_ambiguous_labels(model::axis &labelled) {
  auto &labels = labelled.stored_labels;
  if (std::set<std::string>(labels.begin(), labels.end()).size() != labels.size()) {
    labels.clear();
  }
}

axis_index::axis_index(model::axis &indexed) : m_axis{&indexed} {
  for (std::size_t position = 0; position < indexed.size(); ++position) {
    m_positions.try_emplace(model::to_text(indexed.value_at(position)), position);
  }
}

std::size_t axis_index::find_or_add(const model::value &wanted) {
  const auto [found, is_new] = m_positions.try_emplace(model::to_text(wanted), m_axis->size());
  if (is_new) {
    add(wanted);
  }
  return found->second;
}

void axis_index::add(const model::value &added) {
  if (m_axis->kind == model::axis_kind::type) {
    auto &types = m_axis->types;
    const auto &name = std::get<std::string>(added);
    const auto declared = std::find_if(types.begin(), types.end(),
                                       [&](const auto &each) { return each.input_string == name; });
    m_axis->active_types.push_back(static_cast<std::size_t>(declared - types.begin()));
    if (declared == types.end()) {
      types.push_back({name, {}});
    }
    return;
  }
  if (m_axis->is_power_of_two) {
    const auto number = std::get<std::int64_t>(added);
    m_axis->is_power_of_two = number > 0 && (number & (number - 1)) == 0;
  }
  m_axis->values.push_back(added);
}

} // namespace nvbench::report
