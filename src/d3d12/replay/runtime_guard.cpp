#include "d3d12/replay/runtime_guard.h"

#include <atomic>
#include <thread>
#include <utility>

#include "base/text.h"

namespace fp {
namespace {

using namespace std::chrono_literals;

std::atomic<const char*> current_call;
std::atomic<uint64_t> calls_begun;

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
        {text("frameproof: the runtime hung: {} has not returned after {} seconds; if it "
              "is only slow, raise --watchdog\n",
              call, stuck.count())});
  }
}

}  // namespace

InRuntime::InRuntime(const char* call) : outer_(current_call.exchange(call)) { ++calls_begun; }

InRuntime::~InRuntime() { current_call = outer_; }

void report_crash(std::string_view cause) {
  const char* const call = current_call;
  end_as_failed({"frameproof: the replay crashed with ", cause,
                 call ? ", while the runtime was in " : "", call ? call : "", "\n"});
}

void guard_process(std::chrono::seconds longest_call) {
  catch_crashes();
  std::thread(watch_calls, longest_call).detach();
}

}  // namespace fp
