#include "d3d12/player/side_by_side.h"

#include "base/thread_pool.h"
#include "d3d12/player/copy_point.h"
#include "d3d12/player/issue.h"

namespace fp {
namespace {

// The copies of one resource stay together, since its planes may have to move together.
std::vector<std::span<const Copy>> share_out(std::span<const Copy> copies) {
  constexpr size_t kLeastInList = 64;
  const size_t least = std::max(kLeastInList, copies.size() / core_count());
  std::vector<std::span<const Copy>> shares;
  while (!copies.empty()) {
    size_t count = std::min(least, copies.size());
    while (count < copies.size() &&
           copies[count].region.resource == copies[count - 1].region.resource)
      ++count;
    shares.push_back(copies.first(count));
    copies = copies.subspan(count);
  }
  return shares;
}

}  // namespace

// What one thread records.
struct SideBySide::Share {
  D3D12_COMMAND_LIST_TYPE type;
  const PlayedList& list;
  uint32_t first_call;
  uint32_t last_call;
  std::span<const Copy> copies;
  bool has_enhanced_barriers;
  PlayerHost& host;
};

void SideBySide::play(D3D12_COMMAND_LIST_TYPE type, std::span<const PlayedList> lists,
                      const Summary& summary, const Plan& plan, PlayerHost& host) {
  submit(type, plan.copies, host, lists.size(), [&](size_t index, Batch& part) {
    const uint32_t first = index == 0 ? 0 : summary.last_calls[index - 1] + 1;
    const uint32_t last = summary.last_calls[index];
    const std::span copies(std::ranges::lower_bound(plan.copies, first, {}, &Copy::after),
                           std::ranges::upper_bound(plan.copies, last, {}, &Copy::after));
    record({type, lists[index], first, last, copies, summary.has_enhanced_barriers, host}, part);
  });
}

void SideBySide::copy(D3D12_COMMAND_LIST_TYPE type, const Plan& plan, PlayerHost& host) {
  for (size_t batch = 0, first = 0; batch <= plan.splits.size(); ++batch) {
    const size_t end = batch < plan.splits.size() ? plan.splits[batch].copy : plan.copies.size();
    const std::span copies = std::span(plan.copies).subspan(first, end - first);
    const std::vector<std::span<const Copy>> shares = share_out(copies);
    submit(type, copies, host, shares.size(), [&](size_t index, Batch& part) {
      std::shared_ptr<OwnList> own = lists_.open(type);
      make_copies_alone(gpu_, own->list.get(), shares[index], host, part);
      part.lists.push_back(own->list.get());
      part.kept.push_back(lists_.close(std::move(own), type));
    });
    first = end;
  }
}

void SideBySide::submit(D3D12_COMMAND_LIST_TYPE type, std::span<const Copy> copies,
                        PlayerHost& host, size_t count,
                        const std::function<void(size_t, Batch&)>& record_part) {
  Batch batch;
  start_batch(batch, tools_, type, copies, host);
  std::vector<Batch> parts(count);
  lasting_threads().for_each(count, [&](size_t index) {
    parts[index].transfers = batch.transfers;
    record_part(index, parts[index]);
  });
  for (Batch& part : parts) {
    std::ranges::copy(part.lists, std::back_inserter(batch.lists));
    std::ranges::move(part.reads, std::back_inserter(batch.reads));
    std::ranges::move(part.kept, std::back_inserter(batch.kept));
  }
  parts.clear();
  finish_batch(std::move(batch), host);
}

void SideBySide::record(const Share& share, Batch& batch) {
  Predication predication(gpu_);
  batch.kept.push_back(predication.values());
  std::shared_ptr<OwnList> open;
  const auto list = [&] {
    if (!open) open = lists_.open(share.type);
    return open->list.get();
  };
  const auto close = [&] {
    if (!open) return;
    predication.suspend(list());
    predication.forget();
    batch.lists.push_back(list());
    batch.kept.push_back(lists_.close(std::move(open), share.type));
  };
  std::span<const Copy> left = share.copies;
  const auto copy_up_to = [&](uint32_t call) {
    const std::span due(left.begin(), std::ranges::upper_bound(left, call, {}, &Copy::after));
    left = left.subspan(due.size());
    read_mapped_copies(due, share.host, batch);
    if (std::ranges::none_of(due, needs_list)) return;
    between_calls(list(), predication, share.has_enhanced_barriers,
                  [&] { make_copies(gpu_, list(), due, share.host, batch); });
  };

  if (share.list.as_is) {
    batch.lists.push_back(share.list.as_is);
  } else {
    std::unique_ptr<CallTranslator> translator = take_translator();
    ByteReader in(share.list.calls);
    for (uint32_t number = share.first_call; !in.done(); ++number) {
      if (const api::Call* call = translator->translate(in, share.host))
        issue_call(list(), *call, number, left, predication);
      if (!left.empty() && left[0].after == number && !in.done()) copy_up_to(number);
    }
    close();
    const std::lock_guard lock(mutex_);
    translators_.push_back(std::move(translator));
  }
  copy_up_to(share.last_call);
  close();
}

std::unique_ptr<CallTranslator> SideBySide::take_translator() {
  if (const std::lock_guard lock(mutex_); !translators_.empty()) {
    std::unique_ptr<CallTranslator> unused = std::move(translators_.back());
    translators_.pop_back();
    return unused;
  }
  return std::make_unique<CallTranslator>(gpu_);
}

}  // namespace fp
