#include "d3d12/player/sifter.h"

#include "base/error.h"
#include "base/log.h"
#include "d3d12/interpret/subresources.h"
#include "d3d12/player/copy_point.h"

namespace fp {
namespace {

void close_into(Batch& batch, std::shared_ptr<OwnList> own) {
  check(own->list->Close(), "closing a command list");
  batch.lists.push_back(own->list.get());
  batch.kept.push_back(std::move(own));
}

}  // namespace

bool Sifter::comes_to(uint32_t call) {
  for (first_ = end_; end_ < plan_.sifted.size() && plan_.sifted[end_].after == call;) ++end_;
  if (first_ < end_ && used_ == 0 && !failed_) make_room();
  return first_ < end_ && !failed_;
}

void Sifter::make_room() try {
  const uint32_t call = plan_.sifted[first_].after;
  const uint32_t last = std::ranges::lower_bound(plan_.splits, call, {}, &Split::after)->after;
  uint64_t bytes = 0;
  for (size_t i = first_; i < plan_.sifted.size() && plan_.sifted[i].after <= last; ++i)
    bytes += sifted_bytes(plan_.sifted[i]);
  if (sieve_ && sieve_->size() >= bytes) return;
  sieve_.reset();
  sieve_ = std::make_shared<Sieve>(gpu_, align_up(bytes, 16 * kMiB));
} catch (const Error& error) {
  give_up(error);
}

void Sifter::copy_before(ID3D12GraphicsCommandList* list, Batch& batch) {
  std::vector<Copy> copies(of_call().begin(), of_call().end());
  for (Copy& copy : copies) copy.back = copy.from;
  stage(list, copies, sieve_->before(), batch);
  batch.kept.push_back(sieve_);
}

void Sifter::copy_after(ID3D12GraphicsCommandList* list, Batch& batch) {
  for (const Staged& each : stage(list, of_call(), sieve_->after(), batch)) {
    staged_.push_back(each);
    used_ += sifted_bytes(each.copy);
  }
}

std::vector<Sifter::Staged> Sifter::stage(ID3D12GraphicsCommandList* list,
                                          std::span<const Copy> copies, ID3D12Resource* into,
                                          Batch& batch) {
  std::vector<Staged> staged;
  uint64_t offset = used_;
  make_copies(gpu_, list, copies, host_, batch, [&](const Copy& copy, ID3D12Resource* resource) {
    D3D12_RESOURCE_DESC desc;
    resource->GetDesc(&desc);
    staged.push_back({.copy = copy,
                      .rows = batch.transfers->stage(list, resource, copy.region, into, offset),
                      .is_buffer = is_buffer(desc)});
    offset += sifted_bytes(copy);
  });
  if (staged.size() < copies.size()) give_up(std::runtime_error("an output could not be copied"));
  return staged;
}

void Sifter::compare(D3D12_COMMAND_LIST_TYPE type) {
  auto own = std::make_shared<OwnList>(gpu_, type);
  sieve_->compare(own->list.get(), std::exchange(used_, 0));
  Batch batch{.kept = {sieve_}};
  close_into(batch, std::move(own));
  host_.submit(std::move(batch));
  host_.wait_for_batches();
  sieve_->read_marks();
}

void Sifter::read_changes(D3D12_COMMAND_LIST_TYPE type) try {
  std::vector<Staged> staged = std::exchange(staged_, {});
  if (staged.empty() || failed_) return;
  compare(type);

  std::vector<SiftFinding> found;
  uint64_t bytes = 0;
  for (auto& [copy, rows, is_buffer] : staged) {
    const uint64_t start = rows.offset / kSiftGrain * kSiftGrain;
    const auto [first, end] = sieve_->differing({start, rows.offset + rows.size()});
    const Region& whole = copy.region;
    Range changed;
    if (first < end && is_buffer) {
      changed = {whole.first + first, whole.first + end};
      rows.offset += first;
      rows.shape.row_bytes = rows.row_pitch = rows.layer_pitch = end - first;
    } else if (first < end) {
      changed = {whole.first, whole.first + whole.count};
    }
    found.push_back({copy, changed});
    bytes += changed.empty() ? 0 : found.back().checkpoint().staging;
  }

  if (bytes > 0) {
    host_.make_room(bytes);
    Batch batch{.transfers = std::make_unique<Transfers>(tools_, type, bytes), .kept = {sieve_}};
    auto own = std::make_shared<OwnList>(gpu_, type);
    for (size_t i = 0; i < found.size(); ++i) {
      if (!found[i].changed.empty())
        batch.reads.push_back(
            {found[i].checkpoint(), batch.transfers->read(own->list.get(), staged[i].rows)});
    }
    close_into(batch, std::move(own));
    host_.submit(std::move(batch));
  }
  findings_.insert(findings_.end(), found.begin(), found.end());
} catch (const Error& error) {
  give_up(error);
}

void Sifter::give_up(const std::exception& error) {
  log_line(text("the rest of a submission's outputs are not sifted: {}", error.what()));
  failed_ = true;
}

}  // namespace fp
