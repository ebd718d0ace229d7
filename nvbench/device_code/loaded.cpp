#include <nvbench/device_code/loaded.hpp>

#include <nvbench/device_code/kernels.hpp>
#include <nvbench/device_code/names.hpp>
#include <nvbench/gpu/shared_library.hpp>

#include <fmt/format.h>
#include <link.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <filesystem>

namespace nvbench::device_code {
namespace {

struct loaded_file {
  std::string path;
  /// As it stands in `loaded_kernel::files`.
  std::string name;
  std::vector<std::string_view> constant_segments;
};

int note_loaded_file(dl_phdr_info *info, std::size_t, void *list) {
  const std::filesystem::path path = info->dlpi_name;
  // This path leads to the running program even if its file has been rebuilt.
  auto file = path.empty() ? loaded_file{fmt::format("/proc/{}/exe", getpid()), "./", {}}
                           : loaded_file{path, path.filename().string() + "/", {}};
  for (const auto *each = info->dlpi_phdr; each != info->dlpi_phdr + info->dlpi_phnum; ++each) {
    if (each->p_type == PT_LOAD && (each->p_flags & (PF_R | PF_W)) == PF_R) {
      // NOLINTNEXTLINE(performance-no-int-to-ptr): the loader gives addresses as numbers.
      const auto *start = reinterpret_cast<const char *>(info->dlpi_addr + each->p_vaddr);
      file.constant_segments.emplace_back(start, each->p_filesz);
    }
  }
  static_cast<std::vector<loaded_file> *>(list)->push_back(std::move(file));
  return 0;
}

std::vector<loaded_file> loaded_files() {
  std::vector<loaded_file> files;
  dl_iterate_phdr(note_loaded_file, &files);
  return files;
}

/// A file registers each of its kernels by name. Looking for that spares reading the other files.
bool mentions(const loaded_file &file, const std::string &symbol) {
  static auto &known = *new std::map<std::pair<std::string, std::string>, bool>;
  // AddressSanitizer's own would abort at the gaps that it puts between a program's constants.
  static auto *const search = gpu::shared_library{
      {"libc.so.6"}}.get<void *(const void *, std::size_t, const void *, std::size_t)>("memmem");
  const auto [entry, is_new] = known.try_emplace({file.path, symbol}, false);
  for (const auto segment : file.constant_segments) {
    entry->second |= is_new && search(segment.data(), segment.size(), symbol.c_str(),
                                      symbol.size() + 1) != nullptr;
  }
  return entry->second;
}

/// Machine code serves later chips of its family, unless it is for one alone, as `sm_90a` is.
bool can_run(const std::string &architecture, int device) {
  const int number = architecture_number(architecture);
  return architecture.back() == 'a'
             ? number == device
             : number <= device && (is_ptx(architecture) || number / 10 == device / 10);
}

const kernel_list &kernels_in(const loaded_file &file, const loaded_code &process) {
  static auto &known = *new std::map<std::pair<std::string, int>, kernel_list>;
  const std::pair key{file.path, process.architecture};
  if (known.count(key) == 0) {
    try {
      known[key] = read_kernels(file.path, [&](const std::string &architecture) {
        process.on_progress();
        return can_run(architecture, process.architecture);
      });
    } catch (const std::runtime_error &error) {
      if (std::strstr(error.what(), "does not contain device code") == nullptr) {
        throw;
      }
    }
  }
  return known[key];
}

/// The newest machine code, unless PTX is as new and so might be what runs. Null if there is none.
const kernel *chosen_build(const kernel_list &kernels, const std::string &name) {
  const auto rank = [](const std::string &architecture) {
    return std::tuple{architecture_number(architecture), is_ptx(architecture), architecture.size()};
  };
  const kernel_list::value_type *best = nullptr;
  for (auto each = kernels.lower_bound({name, ""});
       each != kernels.end() && each->first.first == name; ++each) {
    best = best == nullptr || rank(each->first.second) > rank(best->first.second) ? &*each : best;
  }
  return best != nullptr ? &best->second : nullptr;
}

loaded_kernel gather(const loaded_code &process, const std::string &name,
                     const std::function<bool(const loaded_file &)> &may_hold_it) {
  loaded_kernel found;
  if (const char *forced = std::getenv("CUDA_FORCE_PTX_JIT"); forced && *forced == '1') {
    return found;
  }
  std::vector<kernel> copies;
  for (const auto &file : loaded_files()) {
    process.on_progress();
    if (const auto *each =
            may_hold_it(file) ? chosen_build(kernels_in(file, process), name) : nullptr) {
      copies.push_back(*each);
      found.files += file.name;
    }
  }
  if (!copies.empty()) {
    const auto whole = joined(copies);
    found.code = whole.are_copies_alike ? whole.code : model::kernel_code{};
    found.code.fingerprint = whole.code.fingerprint;
  }
  return found;
}

} // namespace

loaded_kernel loaded_code::find_symbol(const std::string &symbol) const {
  return gather(*this, stable_name(symbol),
                [&](const loaded_file &file) { return mentions(file, symbol); });
}

loaded_kernel loaded_code::find_name(const std::string &name, const std::string &files) const {
  return gather(*this, name, [&](const loaded_file &file) {
    return ("/" + files).find("/" + file.name) != std::string::npos;
  });
}

} // namespace nvbench::device_code
