#include "launch/process.h"

#include <chrono>
#include <mutex>
#include <thread>

#include "base/text.h"

namespace fp {
namespace {

using namespace std::chrono_literals;

constexpr auto kPollPeriod = 20ms;
constexpr auto kTimeToEnd = 3s;

std::mutex catchers_mutex;
int catchers = 0;

std::string quoted_word(const std::string& word) {
  if (!word.empty() && word.find_first_of(" \t\n\v\"") == word.npos) return word;
  std::string result = "\"";
  size_t backslashes = 0;
  for (const char letter : word) {
    // Backslashes are special only before a quotation mark.
    if (letter == '"') result.append(backslashes + 1, '\\');
    backslashes = letter == '\\' ? backslashes + 1 : 0;
    result += letter;
  }
  return result.append(backslashes, '\\') + '"';
}

}  // namespace

Interrupts::Interrupts() {
  const std::scoped_lock lock(catchers_mutex);
  if (catchers++ == 0) catch_them();
}

Interrupts::~Interrupts() {
  const std::scoped_lock lock(catchers_mutex);
  if (--catchers == 0) let_them_pass();
}

std::vector<std::string> environment_entries(const Environment& added) {
  Environment all = added;
  all.merge(environment());
  std::vector<std::string> entries;
  for (const auto& [name, value] : all) entries.push_back(text("{}={}", name, value));
  return entries;
}

int wait_for(Process& process, const Interrupts& interrupts,
             const std::function<void()>& meanwhile) {
  std::optional<std::chrono::steady_clock::time_point> deadline;
  while (process.running()) {
    const auto now = std::chrono::steady_clock::now();
    if (deadline) {
      if (interrupts.count() > 1 || now > *deadline) process.kill();
    } else if (interrupts.count() > 0) {
      process.ask_to_end();
      deadline = now + kTimeToEnd;
    } else {
      meanwhile();
    }
    std::this_thread::sleep_for(kPollPeriod);
  }
  return process.exit_code();
}

std::string windows_command_line(const std::vector<std::string>& words) {
  std::string line;
  for (const std::string& word : words) line += (line.empty() ? "" : " ") + quoted_word(word);
  return line;
}

}  // namespace fp
