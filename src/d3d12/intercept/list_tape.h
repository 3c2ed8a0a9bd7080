// Keeps one command list's tape, from each Reset to its Close.
#pragma once

#include <atomic>
#include <memory>
#include <optional>
#include <type_traits>

#include "d3d12/api/calls.h"
#include "d3d12/api/encoder.h"
#include "d3d12/api/walk.h"
#include "d3d12/intercept/recognition.h"
#include "d3d12/record/tape.h"

namespace fp::intercept {

template <class T, class... Choices>
concept OneOf = (std::is_same_v<T, Choices> || ...);

template <class T>
concept MarkerCall = OneOf<T, api::list::BeginEvent, api::list::EndEvent>;

template <class T>
concept FollowedCall = requires { T::followed; };

// The most bytes that a frequent call takes, or 0 for one that needs more than encoding.
template <class T>
size_t most_bytes(const T& call) {
  using namespace api::list;
  constexpr size_t kHead = sizeof(api::CallId) + 3 * sizeof(UINT) + sizeof(bool);
  if constexpr (OneOf<T, SetGraphicsRoot32BitConstants, SetComputeRoot32BitConstants>) {
    return kHead + call.Num32BitValuesToSet * sizeof(UINT);
  } else if constexpr (OneOf<T, IASetVertexBuffers>) {
    return kHead + call.NumViews * sizeof *call.pViews;
  } else if constexpr (OneOf<T, IASetIndexBuffer>) {
    return kHead + sizeof *call.pView;
  } else {
    return FollowedCall<T> || MarkerCall<T> ? 0 : api::kFixedSize<T>;
  }
}

// Writes into room that is there. Root constants and views are quicker to copy than memcpy is to
// call.
struct QuickWriter : api::FixedWriter {
  void put_bytes(ByteView bytes) {
    constexpr size_t kVector = 4 * kWord;
    if (bytes.size() % kWord != 0) return FixedWriter::put_bytes(bytes);
    const size_t size = bytes.size();
    const auto copy = [&](size_t from, size_t count) {
      std::memcpy(next + from, &bytes[from], count);
    };
    // The pieces overlap, so that no rest is left over.
    if (size == kVector) [[likely]] {
      copy(0, kVector);
    } else if (size > kVector) {
      copy(size - kVector, kVector);
      for (size_t from = 0; from < size - kVector; from += kVector) copy(from, kVector);
    } else if (size > 0) {
      copy(0, kWord);
      copy(size / (2 * kWord) * kWord, kWord);
      copy(size - kWord, kWord);
    }
    next += size;
  }
};

// Calls on a list that is not open are not taped. Nothing here throws: a tape that cannot be
// written is marked incomplete.
class ListTape {
 public:
  // After the runtime's Reset succeeded, or it made the list.
  void reset(ID3D12CommandAllocator* allocator, ID3D12PipelineState* pipeline) noexcept;
  void close(bool succeeded) noexcept;

  // `call` is one of api::list, with the program's own arguments. Left to itself, the compiler
  // calls a function for each member.
  template <class T>
  [[gnu::always_inline, gnu::flatten]] void add(const T& call) noexcept {
    Tape* const tape = open_;
    if (!tape) [[unlikely]] {
      return;
    }
    try {
      return_room();
      const size_t start = tape->calls.size();
      NameById policy{tape};
      api::encode_live(tape->calls, call, policy);
      if constexpr (api::FollowedFor<T, api::Followed::States>)
        tape->effects.put_bytes(tape->calls.view().subspan(start));
      if constexpr (api::FollowedFor<T, api::Followed::Queries>) tape->query_calls.push_back(start);
      if constexpr (api::FollowedFor<T, api::Followed::Builds>) tape->builds = true;
      if constexpr (OneOf<T, api::list::BeginEvent>)
        tape->open_markers.push_back({start, tape->calls.size()});
      if constexpr (OneOf<T, api::list::EndEvent>) tape->end_marker();
      borrow_room();
    } catch (const std::exception&) {
      drop_calls();
    }
  }

  // The same for a call that names no object, if that needs no function to be called.
  template <class T>
  [[gnu::always_inline, gnu::flatten]] bool add_at_once(const T& call) noexcept {
    const size_t size = most_bytes(call);
    if (size == 0 || size > static_cast<size_t>(room_end_ - room_)) [[unlikely]] {
      return false;
    }
    // Another core may have recorded this list last, and then still owns the tape's memory.
    asm("prefetchw 512(%0)" : : "r"(room_));
    QuickWriter writer{room_};
    api::UntranslatedPolicy unused;
    api::Encoder encoder(writer, unused);
    encoder.scalar(nullptr, T::id);
    api::walk_members(encoder, api::writable(call));
    room_ = writer.next;
    return true;
  }

  void add_view(const api::View& view) noexcept;
  // Follows an ExecuteBundle. `bundle` is null if it has no wrapper.
  void add_bundle(const ListTape* bundle) noexcept;

  // A call of this recording is left out.
  void miss_call() noexcept;
  // From now on the program can record without the tape's knowledge. Safe on any thread.
  void distrust() noexcept { distrusted_ = true; }

  // Null unless the last recording was closed.
  std::shared_ptr<const Tape> closed() const noexcept {
    return tape_ && tape_->closed ? tape_ : nullptr;
  }

  // Of a plain tape. A submission then need not look at the tape, which another core has written.
  const std::optional<ByteView>& plain_effects() const noexcept { return plain_effects_; }

 private:
  struct NameById {
    ObjectId object(IUnknown* named) const {
      const ObjectId id = id_of(named);
      if (id == ObjectId::None) tape->incomplete = true;
      return id;
    }

    Tape* tape;
  };

  void add_marker_effects() noexcept;
  // A call was written in part, so only the Reset can be kept.
  void drop_calls() noexcept;

  // Between other calls, the open tape ends in unused bytes for add_at_once().
  void borrow_room();
  void return_room() noexcept;
  void shorten(size_t size) noexcept;

  std::optional<ByteView> plain_effects_;
  uint8_t* room_ = nullptr;
  uint8_t* room_end_ = nullptr;
  Tape* open_ = nullptr;
  std::shared_ptr<Tape> tape_;
  size_t reset_size_ = 0;
  ObjectId initial_pipeline_ = ObjectId::None;
  std::atomic<bool> distrusted_ = false;
};

}  // namespace fp::intercept
