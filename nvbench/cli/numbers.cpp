#include <nvbench/cli/numbers.hpp>

#include <nvbench/cli/refusal.hpp>
#include <nvbench/cli/text.hpp>

#include <array>
#include <charconv>
#include <cmath>
#include <limits>
#include <optional>
#include <string>

namespace nvbench::cli {
namespace {

/// `digits ^ power * 10 ^ tens * 2 ^ twos`, kept apart so that nothing is rounded yet.
struct spelled_number {
  bool is_negative = false;
  std::string digits;
  int radix = 10;
  std::int64_t power = 1;
  std::int64_t tens = 0;
  std::int64_t twos = 0;

  [[nodiscard]] bool is_decimal() const { return radix == 10 && power == 1; }
};

struct size_suffix {
  std::string_view text;
  int tens;
  int twos;
};

// No `m`, which could be milli or mega.
constexpr std::array<size_suffix, 10> size_suffixes{{{"", 0, 0},
                                                     {"k", 3, 0},
                                                     {"K", 3, 0},
                                                     {"M", 6, 0},
                                                     {"G", 9, 0},
                                                     {"T", 12, 0},
                                                     {"Ki", 0, 10},
                                                     {"Mi", 0, 20},
                                                     {"Gi", 0, 30},
                                                     {"Ti", 0, 40}}};

struct time_unit {
  std::string_view text;
  int tens;
  double factor;
};

constexpr std::array<time_unit, 9> time_units{{{"", 0, 1},
                                               {"ns", -9, 1},
                                               {"us", -6, 1},
                                               {"\xC2\xB5s", -6, 1},
                                               {"ms", -3, 1},
                                               {"s", 0, 1},
                                               {"m", 0, 60},
                                               {"min", 0, 60},
                                               {"h", 0, 3600}}};

template <typename Number, typename... Radix>
std::optional<Number> converted(std::string_view text, Radix... radix) {
  Number number{};
  const auto result = std::from_chars(text.data(), text.data() + text.size(), number, radix...);
  return result.ec == std::errc{} ? std::optional{number} : std::nullopt;
}

/// True for a minus.
bool take_sign(std::string_view &text) { return !take(text, "+") && take(text, "-"); }

/// An underscore may stand between two digits.
std::string take_digits(std::string_view &text, std::string_view alphabet = decimal_digits) {
  const auto has_digit_at = [&](std::size_t i) {
    return i < text.size() && alphabet.find(text[i]) != std::string_view::npos;
  };
  std::string digits;
  while (has_digit_at(0)) {
    digits += text.front();
    text.remove_prefix(has_digit_at(2) && text[1] == '_' ? 2 : 1);
  }
  return digits;
}

std::optional<std::int64_t> take_exponent(std::string_view &text) {
  const bool is_negative = take_sign(text);
  const auto digits = take_digits(text);
  if (digits.empty()) {
    return std::nullopt;
  }
  // One too long for an int is out of range whatever its exact size.
  const auto size = converted<int>(digits).value_or(std::numeric_limits<int>::max());
  return is_negative ? -size : size;
}

/// Reads as far as the number goes, and leaves any suffix in `text`.
std::optional<spelled_number> take_number(std::string_view &text) {
  spelled_number number;
  number.is_negative = take_sign(text);
  if (take(text, "0x") || take(text, "0X")) {
    number.radix = 16;
    number.digits = take_digits(text, "0123456789abcdefABCDEF");
    return number.digits.empty() ? std::nullopt : std::optional{number};
  }

  number.digits = take_digits(text);
  if (!number.digits.empty() && take(text, "^")) {
    const auto power = take_exponent(text);
    if (!power) {
      return std::nullopt;
    }
    if (number.digits == "10") { // 10^-3 must round as 1e-3 does.
      number.digits = "1";
      number.tens = *power;
    } else {
      number.power = *power;
    }
    return number;
  }

  if (take(text, ".")) {
    const auto fraction = take_digits(text);
    number.digits += fraction;
    number.tens = -static_cast<std::int64_t>(fraction.size());
  }
  if (take(text, "e") || take(text, "E")) {
    const auto exponent = take_exponent(text);
    if (!exponent) {
      return std::nullopt;
    }
    number.tens += *exponent;
  }
  return number.digits.empty() ? std::nullopt : std::optional{number};
}

std::optional<spelled_number> with_size_suffix(std::string_view text) {
  auto rest = trimmed(text);
  auto number = take_number(rest);
  // In 2^1K the suffix could belong to the exponent.
  if (!number || (!rest.empty() && contains(text, "^"))) {
    return std::nullopt;
  }
  for (const auto &suffix : size_suffixes) {
    if (rest == suffix.text) {
      number->tens += suffix.tens;
      number->twos += suffix.twos;
      return number;
    }
  }
  return std::nullopt;
}

[[noreturn]] void refuse_fraction(std::string_view text) {
  refuse("{} is not a whole number; round it", shown(text));
}

[[noreturn]] void refuse_overflow(std::string_view text) {
  refuse("{} does not fit in 64 bits; stay under 2^63", shown(text));
}

/// `magnitude * base ^ exponent`, for a magnitude above 0 and a base above 1.
std::uint64_t scaled(std::uint64_t magnitude, std::uint64_t base, std::int64_t exponent,
                     std::string_view text) {
  for (; exponent < 0; ++exponent) {
    if (magnitude % base != 0) {
      refuse_fraction(text);
    }
    magnitude /= base;
  }
  for (; exponent > 0; --exponent) {
    if (__builtin_mul_overflow(magnitude, base, &magnitude)) {
      refuse_overflow(text);
    }
  }
  return magnitude;
}

std::uint64_t exact_magnitude(spelled_number number, std::string_view text) {
  if (number.is_decimal()) {
    for (; number.digits.size() > 1 && number.digits.back() == '0'; ++number.tens) {
      number.digits.pop_back();
    }
  }
  const auto digits = converted<std::uint64_t>(number.digits, number.radix);
  if (!digits) {
    number.tens < 0 ? refuse_fraction(text) : refuse_overflow(text);
  }
  if (*digits == 0) {
    if (number.power <= 0) {
      refuse("{} has no value; use a base above 0", shown(text));
    }
    return 0;
  }
  const auto raised = *digits == 1 ? 1 : scaled(1, *digits, number.power, text);
  // Ten is five times two, and a binary suffix can make up for the twos that 1.5 lacks.
  return scaled(scaled(raised, 5, number.tens, text), 2, number.tens + number.twos, text);
}

double rounded(const spelled_number &number, std::string_view text, double factor = 1) {
  // A decimal goes to the library with its exponent, so that it is rounded only once.
  const auto tens_in_text = number.is_decimal() ? number.tens : 0;
  const auto digits = number.radix == 16
                          ? converted<double>(number.digits, std::chars_format::hex)
                          : converted<double>(fmt::format("{}e{}", number.digits, tens_in_text));
  const double magnitude = std::pow(digits.value_or(0), number.power) *
                           std::pow(10.0, number.tens - tens_in_text) * std::exp2(number.twos) *
                           factor;
  if (!digits || !std::isfinite(magnitude) || (magnitude == 0 && *digits != 0)) {
    refuse("{} is out of range; use 0 or a size from 1e-308 to 1e308", shown(text));
  }
  return number.is_negative ? -magnitude : magnitude;
}

} // namespace

std::int64_t read_integer(std::string_view text) {
  const auto number = with_size_suffix(text);
  if (!number) {
    refuse("{} is not an integer; write one as 1000, 1e3, 1K, 1Ki, 2^10 or 0x400", shown(text));
  }
  const auto magnitude = exact_magnitude(*number, text);
  constexpr std::uint64_t largest = std::numeric_limits<std::int64_t>::max();
  if (magnitude > largest + (number->is_negative ? 1 : 0)) {
    refuse_overflow(text);
  }
  return static_cast<std::int64_t>(number->is_negative ? 0 - magnitude : magnitude);
}

double read_float(std::string_view text) {
  const auto number = with_size_suffix(text);
  if (!number) {
    refuse("{} is not a finite number; write one as 0.25, 2.5e-1 or 2^-2", shown(text));
  }
  return rounded(*number, text);
}

double read_duration(std::string_view text) {
  auto rest = trimmed(text);
  auto number = take_number(rest);
  for (const auto &unit : time_units) {
    if (number && trimmed(rest) == unit.text) {
      number->tens += unit.tens;
      return rounded(*number, text, unit.factor);
    }
  }
  refuse("{} is not a duration; write seconds, or add one of ns, us, ms, s, m and h", shown(text));
}

double read_percentage(std::string_view text) {
  auto rest = trimmed(text);
  auto number = take_number(rest);
  if (!number || !(rest.empty() || trimmed(rest) == "%")) {
    refuse("{} is not a percentage; write one as 0.5 or 0.5%", shown(text));
  }
  number->tens -= 2;
  return rounded(*number, text);
}

} // namespace nvbench::cli
