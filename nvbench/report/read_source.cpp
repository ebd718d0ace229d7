#include <nvbench/report/read_source.hpp>

#include <nvbench/report/read_tree.hpp>

#include <fmt/format.h>

#include <iconv.h>

#include <cerrno>
#include <filesystem>
#include <system_error>

namespace nvbench::report {
namespace {

constexpr std::uint64_t mebibyte = 1U << 20U;

[[noreturn]] void throw_errno() { throw std::system_error{errno, std::generic_category()}; }

} // namespace

text_source::text_source(const std::string &path, std::uint64_t most_bytes)
    : m_file{nullptr, std::fclose}, m_converter{nullptr, iconv_close}, m_most_bytes{most_bytes} {
  std::error_code has_no_size;
  if (const auto size = std::filesystem::file_size(path, has_no_size); !has_no_size) {
    check_size(size);
  }
  m_file.reset(std::fopen(path.c_str(), "rbe"));
  if (!m_file) {
    throw_errno();
  }
}

void text_source::check_size(std::uint64_t bytes) const {
  if (bytes > m_most_bytes) {
    throw damaged_file{
        fmt::format("it is larger than the limit of {} MiB", m_most_bytes / mebibyte)};
  }
}

std::string_view text_source::next_piece() {
  constexpr std::size_t piece_size = std::size_t{64} * 1024;
  constexpr auto longest_value = 256 * mebibyte;
  m_piece.resize(piece_size);
  m_piece.resize(std::fread(m_piece.data(), 1, m_piece.size(), m_file.get()));
  if (std::ferror(m_file.get()) != 0) {
    throw_errno();
  }
  if (m_bytes_read == 0 &&
      (m_piece.rfind("\xFF\xFE", 0) == 0 || m_piece.rfind("\xFE\xFF", 0) == 0)) {
    auto *converter = iconv_open("UTF-8", "UTF-16");
    if (reinterpret_cast<std::intptr_t>(converter) == -1) {
      throw damaged_file{"it is UTF-16, which this system cannot convert; save it as UTF-8"};
    }
    m_converter.reset(converter);
  }
  check_size(m_bytes_read += m_piece.size());
  if ((m_bytes_in_value += m_piece.size()) > longest_value) {
    throw damaged_file{
        fmt::format("one of its values is longer than {} MiB", longest_value / mebibyte)};
  }
  if (m_converter) {
    convert_piece();
  }
  m_has_ended = m_piece.empty();
  return m_piece;
}

void text_source::convert_piece() {
  m_unconverted += m_piece;
  m_piece.resize(2 * m_unconverted.size());
  char *in = m_unconverted.data();
  char *out = m_piece.data();
  auto in_left = m_unconverted.size();
  auto out_left = m_piece.size();
  // A character that the piece's end cuts in two waits for the next piece.
  if (iconv(m_converter.get(), &in, &in_left, &out, &out_left) == SIZE_MAX && errno != EINVAL) {
    throw damaged_file{fmt::format("it is not valid UTF-16 at byte {}", m_bytes_read - in_left)};
  }
  m_unconverted.erase(0, m_unconverted.size() - in_left);
  m_piece.resize(m_piece.size() - out_left);
}

} // namespace nvbench::report
