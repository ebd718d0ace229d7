#pragma once

#include <nvbench/model/state_record.hpp>
#include <nvbench/model/table_request.hpp>

#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace nvbench::report {

/// The tags of the columns that `--relative-to` and `--best-of` add start with this.
inline constexpr std::string_view standing_prefix = "nv/standing/";

/// Shows, hides and orders summaries as `--columns` asks.
class column_choice {
public:
  explicit column_choice(const std::vector<model::column_change> &changes);

  void apply(std::vector<model::summary_record> &summaries);
  /// A clause on the first name that matched none of the summaries so far; empty if all did.
  [[nodiscard]] std::string complaint() const;

private:
  struct decision {
    const model::summary_label *label;
    std::size_t rank;
  };

  const decision &decide(const model::summary_label *original);

  const std::vector<model::column_change> &m_changes;
  std::vector<bool> m_has_matched;
  std::unordered_map<const model::summary_label *, decision> m_decisions;
};

} // namespace nvbench::report
