// A stretch of a submission as plain calls, each of which can run alone. It has no barrier, query,
// predicate, render pass or indirect command of the program's: the bench makes its own barriers.
#pragma once

#include <deque>
#include "d3d12/probe/timeline.h"
#include "redo/outline.h"

namespace fp::probe {

struct StateNeed {
  ObjectId resource = ObjectId::None;
  uint32_t subresource = 0;
  D3D12_RESOURCE_STATES state{};
};

// What many draws in a row share.
struct DrawSetting {
  std::vector<Descriptor> targets;
  std::vector<D3D12_VIEWPORT> viewports;
  std::vector<D3D12_RECT> scissors;
  D3D12_PRIMITIVE_TOPOLOGY topology{};
  std::array<uint32_t, 2> stencil_references{};  // Front, and back.
  std::array<float, 2> depth_bounds{};
  bool sets_strip_cut = false;
};

struct FlatWork {
  uint64_t event = 0;
  std::optional<uint64_t> command;
  ActionKind kind{};
  ByteView call;  // With its Views. Empty if it only puts bytes back.
  std::optional<Copy> put_back;
  size_t needs_end = 0;  // It needs all states before this one.

  size_t list = 0;
  uint32_t number = 0;          // Among the calls.
  std::vector<uint32_t> state;  // The calls that are in effect, ascending.
  uint32_t pipeline_call = kNoCall;
  uint32_t signature_call = kNoCall;
  ObjectId pipeline = ObjectId::None;  // None for a state object.
  ObjectId signature = ObjectId::None;
  std::shared_ptr<const DrawSetting> setting;  // Of a draw.
  DrawCounts counts;                           // Empty for commands that are not known.

  std::vector<Region> side_effects;  // What its shaders or its stream output write.
  bool has_effects_before_pixels = false;
  bool addressed = false;
  std::vector<Copy> records;

  bool is_draw() const { return kind == ActionKind::Draw; }
};

struct FlatStretch {
  Standing standing;
  ObjectId device = ObjectId::None;
  std::deque<Bytes> storage;
  std::vector<ByteView> calls;  // By number, with their Views. A View itself has none.
  std::vector<FlatWork> works;
  std::vector<StateNeed> states;

  StretchNeeds needs;
  std::vector<Region> written;
  std::set<ObjectId> objects;
  std::vector<steps::Slot> slots;
  bool uses_structures = false;
  bool reads_its_targets = false;

  size_t works_before(Moment moment) const { return redo::works_before(works, moment); }
  size_t draw_at(Moment moment) const { return redo::draw_at(works, moment); }
  // Whether later works may depend on what it does.
  bool matters_beyond_targets(size_t work) const {
    return !works[work].is_draw() || !works[work].side_effects.empty() || reads_its_targets;
  }
};

FlatStretch flatten(Timeline& timeline, EventSpan events, const LiveBytes& live);

// Gathers the objects that a call names as it is decoded.
struct NamedObjects : api::Translator {
  void* object(ObjectId id) override { return api::pointer_for<void>(ids.emplace_back(id)); }
  std::vector<ObjectId> ids;
};

}  // namespace fp::probe
