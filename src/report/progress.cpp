#include "report/progress.h"

#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <utility>

#include "base/characters.h"
#include "base/text.h"
#include "report/output.h"

namespace fp {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::chrono::milliseconds kQuietStart{500};
constexpr std::chrono::milliseconds kRedraw{100};
constexpr size_t kBarWidth = 20;
constexpr size_t kNarrowest = 4;
constexpr size_t kUsualWidth = 80;

std::string bar_line(std::string_view what, uint64_t done, uint64_t total) {
  const double part =
      total == 0 ? 0 : static_cast<double>(std::min(done, total)) / static_cast<double>(total);
  std::string bar(static_cast<size_t>(part * kBarWidth), '#');
  bar.resize(kBarWidth, '-');
  return text("{:3}% [{}] {}", static_cast<int>(part * 100), bar, escaped(what));
}

// Carriage returns and spaces work on every terminal, unlike escape sequences.
void rewrite_line(const std::string& line) {
  std::fputs(("\r" + line).c_str(), stderr);
  std::fflush(stderr);
}

}  // namespace

ProgressBar::ProgressBar()
    : next_draw_(isatty(STDERR_FILENO) ? Clock::now() + kQuietStart : Clock::time_point::max()) {}

void ProgressBar::erase() {
  if (drawn_width_ != 0) rewrite_line(std::string(std::exchange(drawn_width_, 0), ' ') + "\r");
}

void ProgressBar::update(std::string_view what, uint64_t done, uint64_t total) {
  const Clock::time_point now = Clock::now();
  if (now < next_draw_) return;
  next_draw_ = now + kRedraw;
  const size_t room = std::max(terminal_width().value_or(kUsualWidth), kNarrowest);
  // A line that reached the last column could wrap.
  const std::string line = cut_to_width(bar_line(what, done, total), room - 1);
  drawn_width_ = std::max(drawn_width_, display_width(line));
  rewrite_line(line);
}

}  // namespace fp
