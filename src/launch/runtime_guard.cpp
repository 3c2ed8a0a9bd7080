#include "launch/runtime_guard.h"

#include <atomic>
#include <fstream>
#include <thread>
#include <utility>

#include "base/text.h"

namespace fp {
namespace {

using namespace std::chrono_literals;

std::atomic<const char*> current_call;
std::atomic<uint64_t> calls_begun;
std::ofstream* report_file;  // Open and unbuffered, so that a signal's handler can write to it.

[[noreturn]] void end_as_failed(std::initializer_list<std::string_view> message) {
  for (const std::string_view part : message) *report_file << part;
  end_at_once(ExitCode::RuntimeFailed);
}

// It counts its own naps, so that the time which the process spends stopped is left out.
[[noreturn]] void watch_calls(std::chrono::seconds longest_call) {
  uint64_t seen = 0;
  for (auto stuck = 0s;;) {
    std::this_thread::sleep_for(1s);
    const char* const call = current_call;
    const uint64_t before = std::exchange(seen, calls_begun);
    stuck = call && before == seen ? stuck + 1s : 0s;
    if (stuck < longest_call) continue;
    end_as_failed(
        {text("the runtime hung: {} has not returned after {} seconds; if it "
              "is only slow, raise --watchdog",
              call, stuck.count())});
  }
}

}  // namespace

InRuntime::InRuntime(const char* call) : outer_(current_call.exchange(call)) { ++calls_begun; }

InRuntime::~InRuntime() { current_call = outer_; }

void report_crash(std::string_view cause) {
  const char* const call = current_call;
  end_as_failed({"the replay crashed with ", cause, call ? ", while the runtime was in " : "",
                 call ? call : ""});
}

void guard_process(std::chrono::seconds longest_call, const std::filesystem::path& report) {
  report_file = new std::ofstream;
  report_file->rdbuf()->pubsetbuf(nullptr, 0);
  report_file->open(report, std::ios::binary);
  catch_crashes();
  std::thread(watch_calls, longest_call).detach();
}

}  // namespace fp
