#include "d3d12/record/live_prints.h"

#include "d3d12/rewrite/prints.h"
#include "model/print_text.h"

namespace fp::record {
namespace {

constexpr std::chrono::seconds kBetweenPrints{1};
constexpr uint32_t kMostHeardCalls = 4;
constexpr size_t kMostPrintLines = 64;  // Of each.

std::string prints_text(const std::string& title, const EventPrints& found) {
  std::vector<std::string> lines{title};
  for (const Print& each : found.prints | std::views::take(kMostPrintLines)) {
    lines.push_back(
        text("thread {}, line {}: {}", printer_text(each.thread), each.line, printed_values(each)));
  }
  if (found.prints.size() > kMostPrintLines)
    lines.push_back(
        text("and {} more; choose fewer with threads=", found.prints.size() - kMostPrintLines));
  if (found.outside) lines.push_back(why_outside(*found.outside));
  if (found.overflowed) lines.push_back(why_overflowed(*found.overflowed));
  return lines.size() == 1 ? title + " nothing" : joined(lines, "\n  ");
}

}  // namespace

void LivePrints::start_submission(uint64_t frame) {
  ++submission_;
  frame_ = frame;
}

uint32_t LivePrints::listens_to(const edit::Rule& rule) {
  Listening& state = rules_[&rule];
  if (state.submission != submission_) {
    const Clock::time_point now = Clock::now();
    if (now < state.next) return 0;
    state = {.next = now + kBetweenPrints, .submission = submission_};
  }
  if (++state.calls <= kMostHeardCalls) return state.calls;
  messages_.send_once(live::Note{
      text("{}: only the first {} calls of a submission print", rule.origin, kMostHeardCalls)});
  return 0;
}

edit::RootValues LivePrints::arguments(const ObjectPtr& device, const edit::Rule& rule,
                                       const edit::ThreadWindow& threads, uint32_t parameter,
                                       TapeEdits& edits) {
  const auto make = [&](const std::array<uint32_t, 8>& window, uint64_t bytes) {
    return Buffers{
        .window = OwnObject::make_buffer(device, view_bytes(window.data(), sizeof window), false),
        .records = OwnObject::make_buffer(device, Bytes(bytes), true)};
  };
  Buffers buffers;
  if (const uint32_t call = listens_to(rule)) {
    buffers = make(edit::print_window(threads), edit::print_bytes(threads));
    edits.when_run.emplace_back(
        [&messages = messages_, records = buffers.records, threads,
         title = text("{}: in frame {}, call {} printed", rule.origin, frame_, call)] {
          const Bytes bytes = read_mapped(records->object().real_as<ID3D12Resource>(), 0,
                                          edit::print_bytes(threads));
          messages.say(prints_text(title, edit::read_prints(threads, bytes)));
        });
  } else {
    Buffers& unheard = unheard_[device->id];
    if (!unheard.window) unheard = make({}, edit::print_bytes({}));
    buffers = unheard;
  }
  edits.kept.insert(edits.kept.end(), {buffers.window, buffers.records});
  return {{{parameter, 0}, {D3D12_ROOT_PARAMETER_TYPE_CBV, buffers.window->address()}},
          {{parameter + 1, 0}, {D3D12_ROOT_PARAMETER_TYPE_UAV, buffers.records->address()}}};
}

}  // namespace fp::record
