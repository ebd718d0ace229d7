#include <nvbench/tool/compare_inputs.hpp>

#include <nvbench/cli/refusal.hpp>

#include <algorithm>
#include <filesystem>
#include <set>

namespace nvbench::tool {
namespace {

using run_list = std::vector<compare::run_readings>;
using run_namer = std::string (*)(const compare::run_readings &);

std::vector<std::string> results_in_folder(const std::string &folder) {
  std::vector<std::string> files;
  std::error_code error;
  for (const auto &entry : std::filesystem::directory_iterator{folder, error}) {
    const auto &path = entry.path();
    if (path.extension() == ".json" && path.filename().string().front() != '.' &&
        !entry.is_directory()) {
      files.push_back(path);
    }
  }
  if (error) {
    cli::refuse("The folder {} cannot be read: {}", cli::shown(folder), error.message());
  }
  if (files.empty()) {
    cli::refuse("The folder {} holds no .json file; name one that holds results",
                cli::shown(folder));
  }
  std::sort(files.begin(), files.end());
  return files;
}

std::string file_name_of(const compare::run_readings &run) {
  return std::filesystem::path{run.source}.filename();
}

std::string program_name_of(const compare::run_readings &run) {
  return run.run.args.empty() ? "" : std::filesystem::path{run.run.args.front()}.filename();
}

std::set<std::string> names_among(const run_list &runs, run_namer name_of) {
  std::set<std::string> names;
  for (const auto &run : runs) {
    names.insert(name_of(run));
  }
  return names;
}

/// Whether a side has several names, and the other has one of them too.
bool tells_apart(const run_list &reference, const run_list &candidate, run_namer name_of) {
  const auto before = names_among(reference, name_of);
  const auto after = names_among(candidate, name_of);
  return before.size() + after.size() > 2 &&
         std::any_of(before.begin(), before.end(),
                     [&](const auto &name) { return after.count(name) != 0; });
}

} // namespace

std::vector<std::string> result_files(const std::vector<std::string> &paths) {
  std::vector<std::string> files;
  std::error_code ignored;
  for (const auto &path : paths) {
    const auto found =
        std::filesystem::is_directory(path, ignored) ? results_in_folder(path) : std::vector{path};
    files.insert(files.end(), found.begin(), found.end());
  }
  std::set<std::filesystem::path> seen;
  for (const auto &file : files) {
    const auto target = std::filesystem::canonical(file, ignored);
    if (!target.empty() && !seen.insert(target).second) {
      cli::refuse("{} comes twice on one side, and would count as two runs; give it once",
                  cli::shown(file));
    }
  }
  return files;
}

void group_runs(run_list &reference, run_list &candidate, bool prefers_file_names) {
  const bool has_several_programs = names_among(reference, program_name_of).size() > 1 ||
                                    names_among(candidate, program_name_of).size() > 1;
  const bool has_file_pairs = tells_apart(reference, candidate, file_name_of);
  const bool has_program_pairs = tells_apart(reference, candidate, program_name_of);
  run_namer name_of = nullptr;
  if (has_file_pairs && (prefers_file_names || (has_several_programs && !has_program_pairs))) {
    name_of = file_name_of;
  } else if (has_program_pairs) {
    name_of = program_name_of;
  } else {
    return;
  }
  for (auto *side : {&reference, &candidate}) {
    for (auto &run : *side) {
      run.group = name_of(run);
    }
  }
}

} // namespace nvbench::tool
