#include "d3d12/intercept/list_tape.h"

namespace fp::intercept {
namespace {

// Taking a copy orders this thread after the one that dropped the last other reference, which
// use_count() alone does not.
bool is_only_holder(const std::shared_ptr<Tape>& tape) {
  return tape && std::shared_ptr<Tape>(tape).use_count() == 2;
}

}  // namespace

void ListTape::reset(ID3D12CommandAllocator* allocator, ID3D12PipelineState* pipeline) noexcept {
  room_ = room_end_ = nullptr;
  plain_effects_.reset();
  try {
    if (!is_only_holder(tape_)) tape_ = std::make_shared<Tape>();
    open_ = tape_.get();
    open_->calls.clear();
    open_->forget_places();
    open_->skim.reset();
    open_->builds = false;
    open_->closed = false;
    open_->incomplete = false;
    NameById policy{open_};
    api::encode_live(open_->calls, api::list::Reset{allocator, pipeline}, policy);
    reset_size_ = open_->calls.size();
    initial_pipeline_ = id_of(pipeline);
  } catch (const std::exception&) {
    tape_.reset();
    open_ = nullptr;
  }
}

void ListTape::close(bool succeeded) noexcept {
  if (!open_) return;
  add(api::list::Close{});
  return_room();
  add_marker_effects();
  if (distrusted_) open_->incomplete = true;
  open_->closed = succeeded;
  if (open_->is_plain()) plain_effects_ = open_->effects.view();
  open_ = nullptr;
}

void ListTape::add_marker_effects() noexcept {
  try {
    for (size_t i = 0; i < open_->ended_markers; ++i)
      api::encode(open_->effects, api::list::EndEvent{});
    for (const auto [first, end] : open_->open_markers)
      open_->effects.put_bytes(open_->calls.view().subspan(first, end - first));
  } catch (const std::exception&) {
    drop_calls();
  }
}

void ListTape::add_view(const api::View& view) noexcept {
  if (!open_) return;
  try {
    return_room();
    api::encode(open_->calls, view);
  } catch (const std::exception&) {
    drop_calls();
  }
}

void ListTape::add_bundle(const ListTape* bundle) noexcept {
  if (!open_) return;
  const Tape* const source = bundle ? bundle->tape_.get() : nullptr;
  if (!source || !source->closed || source->incomplete) {
    miss_call();
    add(api::list::Close{});
    return;
  }
  try {
    return_room();
    if (const ObjectId pipeline = bundle->initial_pipeline_; pipeline != ObjectId::None) {
      api::encode(open_->calls,
                  api::list::SetPipelineState{api::pointer_for<ID3D12PipelineState>(pipeline)});
    }
    for (size_t i = 0; i < source->ended_markers; ++i) open_->end_marker();
    const size_t moved = open_->calls.size() - bundle->reset_size_;
    for (const auto [first, end] : source->open_markers)
      open_->open_markers.push_back({first + moved, end + moved});
    open_->calls.put_bytes(source->calls.view().subspan(bundle->reset_size_));
  } catch (const std::exception&) {
    drop_calls();
  }
}

void ListTape::miss_call() noexcept {
  if (open_) open_->incomplete = true;
}

void ListTape::borrow_room() {
  constexpr size_t kRoom = 4096;
  room_ = open_->calls.extend(kRoom);
  room_end_ = room_ + kRoom;
}

void ListTape::return_room() noexcept { shorten(open_->calls.size() - (room_end_ - room_)); }

// The writer keeps its memory, so this keeps the bytes and cannot fail.
void ListTape::shorten(size_t size) noexcept {
  open_->calls.clear();
  open_->calls.extend(size);
  room_ = room_end_ = nullptr;
}

void ListTape::drop_calls() noexcept {
  shorten(reset_size_);
  open_->forget_places();
  open_->incomplete = true;
}

}  // namespace fp::intercept
