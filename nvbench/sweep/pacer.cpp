#include <nvbench/sweep/pacer.hpp>

#include <nvbench/support/system.hpp>

#include <fmt/format.h>

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdio>

namespace nvbench::sweep {
namespace {

/// Time is saved for later states until each has this many times an even share.
constexpr double most_even_shares = 2;

/// As `1:05` or `2:01:05`.
std::string clock_text(double seconds) {
  constexpr double longest = 1e9;
  const auto whole = std::llround(std::clamp(seconds, 0.0, longest));
  return whole < 3600 ? fmt::format("{}:{:02}", whole / 60, whole % 60)
                      : fmt::format("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

void write_to_terminal(const char *text) {
  std::fputs(text, stderr);
  std::fflush(stderr);
}

/// `text` must be ASCII. Returns false in a background job, which draws nothing.
bool draw_progress_line(const std::string &text) {
  winsize size{};
  if (const auto foreground = tcgetpgrp(STDERR_FILENO);
      (foreground > 0 && foreground != getpgrp()) || ioctl(STDERR_FILENO, TIOCGWINSZ, &size) != 0) {
    return false;
  }
  const int width = size.ws_col != 0 ? size.ws_col : 80;
  // A terminal wraps only at the character after a full row. So the blanks move on to a new row
  // just if this one holds something, and whatever a launcher or a crash prints gets its own row.
  write_to_terminal(fmt::format("{0:{2}}\r{1:{2}.{2}}", "", text, width).c_str());
  return true;
}

/// As a sentence. It speaks of each state's first series: the cold or the CPU-only one.
std::string precision_reached(supervise::journal &finished) {
  std::uint64_t cut_short = 0;
  std::uint64_t without_interval = 0;
  double widest = 0;
  std::optional<model::planned_state> widest_place;
  const auto visit = [&](const model::state_record &state) {
    const auto &series = state.measurements;
    if (state.outcome != model::status::passed || series.empty() || state.is_dropped) {
      return;
    }
    cut_short += std::any_of(series.begin(), series.end(), [](const auto &each) {
      return each.stopped_by == model::stop_reason::budget;
    });
    if (const auto precision = series.front().precision(); !precision) {
      ++without_interval;
    } else if (*precision >= widest) {
      widest = *precision;
      widest_place = state.place;
    }
  };
  for (std::size_t index = 0; index < finished.get_run().benchmarks.size(); ++index) {
    finished.for_each_state(index, visit);
  }
  auto text = fmt::format("States cut short: {}; with too few samples for an interval: {}.",
                          cut_short, without_interval);
  if (widest_place) {
    text += fmt::format(" The least precise mean is within {:.2f}%, in {}.", 100 * widest,
                        model::short_description(finished.get_run(), *widest_place));
  }
  return text;
}

} // namespace

pacer::pacer(supervise::journal &finished, std::optional<double> budget, bool shows_progress,
             std::chrono::steady_clock::time_point start)
    : m_finished{finished},
      m_budget{budget},
      m_shows_progress{shows_progress && support::is_capable_terminal(STDERR_FILENO)},
      m_start{start},
      m_earlier_visits{finished.visit_count()} {}

double pacer::visits_left() const {
  return static_cast<double>((1 + m_finished.get_round().later_rounds) * m_finished.round_size() -
                             m_finished.place_in_round() + m_finished.visits_to_rise());
}

std::optional<model::time_share> pacer::next_share() const {
  if (!m_budget) {
    return std::nullopt;
  }
  const double whole = budget_for_states * *m_budget;
  const double visits = visits_left();
  // A resumed run has a new budget, for the visits that it found undone.
  const auto made = m_finished.visit_count() - m_finished.context_starts().back();
  const double even = whole / (static_cast<double>(made) + visits);
  const double left = whole - elapsed();
  const double spare = left - (visits - 1) * most_even_shares * even;
  return model::time_share{std::max(left / visits, spare), spare};
}

std::optional<double> pacer::seconds_left() const {
  if (m_budget) {
    return *m_budget - elapsed();
  }
  const auto made = m_finished.visit_count() - m_earlier_visits;
  if (made == 0) {
    return std::nullopt;
  }
  return m_watch.seconds() / static_cast<double>(made) *
         static_cast<double>(m_finished.round_size() - m_finished.place_in_round());
}

std::string pacer::progress_text() const {
  const auto position = m_finished.place_in_round();
  const auto planned = m_finished.round_size();
  auto text = fmt::format("[{}/{}] {}%, {} elapsed", position + 1, planned,
                          100 * position / planned, clock_text(elapsed()));
  if (const auto left = seconds_left()) {
    text +=
        fmt::format(", about {} left{}", clock_text(*left),
                    m_budget || m_finished.get_round().later_rounds == 0 ? "" : " in this round");
  }
  if (const auto failed = m_finished.get_counts()[model::status::failed]; failed != 0) {
    text += fmt::format(", {} failed", failed);
  }
  return text;
}

model::state_context pacer::next_context() const {
  model::state_context context;
  context.share = next_share();
  if (m_shows_progress) {
    // The line is gone while a benchmark sets up or cleans up, and may print.
    context.on_measuring = [text = progress_text(), is_drawn = false](bool is_measuring) mutable {
      if (is_measuring) {
        is_drawn = draw_progress_line(text);
      } else if (is_drawn) {
        write_to_terminal("\r\x1b[K");
      }
    };
  }
  return context;
}

std::string pacer::account() const {
  const double used = elapsed();
  if (!m_budget || (used <= *m_budget && m_finished.get_request().is_quiet)) {
    return {};
  }
  return fmt::format(
      "Budget: {:.1f} s of {:g} s used{}. {}", used, *m_budget,
      used > *m_budget ? ", since every state gets its set-up, warm-up and one sample" : "",
      precision_reached(m_finished));
}

} // namespace nvbench::sweep
