#include "inspect/draw_digests.h"

#include <algorithm>
#include <unordered_map>

#include "base/text.h"
#include "format/byte_stream.h"

namespace fp {
namespace {

// The columns before `resource` make the place.
constexpr std::string_view kBindingRows =
    R"(SELECT kind, stage, slot, space, resource, start, size, status, format, stride, first_mip,)"
    R"( mips, first_slice, slices, first_plane, planes, detail AS "detail:json",)"
    R"( view AS "view:json", id, name, slots FROM binding_rows)";
enum Column : uint8_t {
  Kind,
  StageName,
  SlotNumber,
  Space,
  Resource,
  Start,
  Size,
  Status,
  Format,
  Stride,
  Detail = 16,
  View,
  Id,
  Name,
  Slots
};

// An argument whose name starts with p may be the id of an object.
constexpr std::string_view kPlainDraws = R"(
  SELECT event, pipeline, state, json FROM draw_rows d JOIN event_rows e ON e.id = event
  JOIN argument_sets a ON a.id = arguments
  WHERE NOT indirect AND commands IS NULL AND program IS NULL
    AND event NOT IN (SELECT event FROM call_uses UNION SELECT event FROM shader_records)
    AND instr(json, '"p') = 0
  ORDER BY event)";

class Digest {
 public:
  Digest& add(ByteView bytes) {
    out_.put(bytes.size());
    out_.put_bytes(bytes);
    return *this;
  }
  Digest& add(std::string_view words) { return add(view_bytes(words.data(), words.size())); }
  Digest& add_texts(const Statement& row, std::initializer_list<int> columns) {
    for (const int column : columns)
      row.is_null(column) ? out_.put(SIZE_MAX) : void(add(row.bytes(column)));
    return *this;
  }
  Digest& add_numbers(const Statement& row, int first, int end) {
    for (; first < end; ++first) out_.put(row.optional<int64_t>(first).value_or(-1));
    return *this;
  }
  Hash take() {
    const Hash hash = hash_bytes(out_.view());
    out_.clear();
    return hash;
  }

 private:
  ByteWriter out_;
};

// Of the other columns, by the first. Rows with the same one are joined.
std::unordered_map<int64_t, Hash> digests_by_id(Statement row) {
  std::unordered_map<int64_t, Hash> all;
  for (Digest digest; row.step();) {
    Hash& hash = all[row.integer(0)];
    hash = digest.add(view_bytes(&hash, sizeof hash)).add_texts(row, {1, 2}).take();
  }
  return all;
}

ConstantBinding constant_binding(const Statement& row) {
  ConstantBinding binding{.is_in_root = row.string(Kind) == "constants",
                          .stage = row.string(StageName),
                          .resource = row.optional<ObjectId>(Resource),
                          .start = row.number(Start),
                          .size = row.optional<uint64_t>(Size),
                          .detail = row.string(Detail)};
  if (row.integer(Slots) == 1)
    binding.slot_and_space.emplace(row.number(SlotNumber), row.number(Space));
  return binding;
}

}  // namespace

DrawDigests::DrawDigests(const FrameFile& file, ActionFacts& action_facts)
    : facts(action_facts),
      constants(file),
      binding_row_(file.prepare(text("{} WHERE id = ?", kBindingRows))) {
  read_bindings(file);
  read_sets(file);
  read_draws(file);
}

void DrawDigests::read_bindings(const FrameFile& file) {
  Digest digest;
  std::unordered_map<Hash, uint64_t> places;
  for (Statement row = file.prepare(text("{} ORDER BY id", kBindingRows)); row.step();) {
    const auto [place, is_new] = places.try_emplace(
        digest.add_texts(row, {Kind, StageName}).add_numbers(row, SlotNumber, Resource).take());
    if (is_new) place->second = digest.add(binding_place(row_json(row))).take().low;
    Binding& binding = bindings_.emplace_back(row.integer(Id), place->second);
    if (holds_constants(row.string(Kind))) {
      binding.state = digest.add_texts(row, {Status}).take();
      if (!row.is_null(Status) && row.string(Status) != "bound") continue;
      binding.constants = &with_values_.emplace_back(constant_binding(row));
      binding.name = digest.add_texts(row, {Name}).take().low;
      continue;
    }
    const auto resource = row.optional<uint64_t>(Resource);
    if (resource) digest.add(facts.label(*resource));
    if (!resource || !facts.is_upload(*resource)) digest.add_numbers(row, Start, Status);
    binding.state = digest.add_numbers(row, Stride, Detail)
                        .add_texts(row, {Status, Format, Detail, View})
                        .take();
  }
}

void DrawDigests::read_sets(const FrameFile& file) {
  for (Statement row = file.prepare("SELECT id, binding FROM binding_sets ORDER BY id");
       row.step();) {
    const auto binding = std::ranges::lower_bound(bindings_, row.integer(1), {}, &Binding::id);
    if (binding != bindings_.end() && binding->id == row.integer(1))
      sets_.emplace_back(row.integer(0), &*binding);
  }
}

void DrawDigests::read_draws(const FrameFile& file) {
  auto pipelines = digests_by_id(file.prepare(
      "SELECT id, state, input_layout FROM pipelines"
      " UNION ALL SELECT pipeline, stage, shader FROM pipeline_shaders ORDER BY 1, 2, 3"));
  auto states = digests_by_id(file.prepare("SELECT id, topology, json FROM draw_states"));
  for (Statement row = file.prepare(kPlainDraws); row.step();) {
    const std::array fixed{pipelines[row.integer(1)], states[row.integer(2)]};
    draws_.push_back({.event = row.number(0),
                      .pipeline = row.integer(1),
                      .call = hash_bytes(row.bytes(3)),
                      .fixed_state = hash_bytes(view_bytes(&fixed, sizeof fixed))});
  }
  auto draw = draws_.begin();
  for (Statement row = file.prepare(
           "SELECT event, binding_set FROM draw_sets WHERE possible = 0 ORDER BY event");
       row.step();) {
    while (draw != draws_.end() && draw->event < row.number(0)) ++draw;
    if (draw != draws_.end() && draw->event == row.number(0)) draw->sets.push_back(row.integer(1));
  }
}

const DrawDigests::Draw* DrawDigests::find(uint64_t event) const {
  const auto found = std::ranges::lower_bound(draws_, event, {}, &Draw::event);
  return found != draws_.end() && found->event == event ? &*found : nullptr;
}

void DrawDigests::list_bindings(const Draw& draw, std::vector<const Binding*>& all) const {
  all.clear();
  for (const int64_t set : draw.sets) {
    const auto members =
        std::ranges::equal_range(sets_, set, {}, &decltype(sets_)::value_type::first);
    std::ranges::copy(members | std::views::values, std::back_inserter(all));
  }
  std::ranges::sort(all, {}, &Binding::place);
}

Json DrawDigests::row_of(const Binding& binding) {
  binding_row_.with(binding.id).step();
  return row_json(binding_row_);
}

}  // namespace fp
