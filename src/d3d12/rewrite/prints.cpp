#include "d3d12/rewrite/prints.h"

#include <utility>

#include "format/byte_stream.h"

namespace fp::edit {
namespace {

constexpr uint64_t kRecordBytes = 32;

using Vector = std::array<uint32_t, 4>;

Vector take_vector(ByteReader& in) {
  Vector words;
  for (uint32_t& word : words) word = in.get<uint32_t>();
  return words;
}

std::optional<Thread> take_flagged_thread(ByteReader& in) {
  const auto [x, y, z, flag] = take_vector(in);
  return flag ? std::optional(Thread{x, y, z}) : std::nullopt;
}

uint64_t record_count(const ThreadWindow& threads) {
  return threads[0].size() * threads[1].size() * threads[2].size() * kPrintsPerThread;
}

}  // namespace

std::array<uint32_t, 8> print_window(const ThreadWindow& threads) {
  std::array<uint32_t, 8> words{};
  for (size_t axis = 0; axis < threads.size(); ++axis) {
    words[axis] = threads[axis].first;
    words[4 + axis] = threads[axis].size();
  }
  words.back() = kPrintsPerThread;
  return words;
}

uint64_t print_bytes(const ThreadWindow& threads) {
  return (1 + record_count(threads)) * kRecordBytes;
}

EventPrints read_prints(const ThreadWindow& threads, ByteView bytes) {
  ByteReader in(bytes);
  EventPrints found{{}, take_flagged_thread(in), take_flagged_thread(in)};
  for (uint64_t record = 0; record < record_count(threads); ++record) {
    const auto [count, type, line, unused] = take_vector(in);
    const Vector words = take_vector(in);
    if (count == 0 || count > words.size() || type > std::to_underlying(PrintType::Uint)) continue;
    Print print{{}, line, static_cast<PrintType>(type), {words.begin(), words.begin() + count}};
    uint64_t index = record / kPrintsPerThread;
    for (size_t axis = 0; axis < threads.size(); index /= threads[axis++].size()) {
      print.thread[axis] = threads[axis].first + index % threads[axis].size();
    }
    found.prints.push_back(std::move(print));
  }
  return found;
}

}  // namespace fp::edit
