#include "inspect/draw_digests.h"

#include <algorithm>

#include "format/byte_stream.h"

namespace fp {
namespace {

// The columns before `resource` make the place.
constexpr std::string_view kBindingRows =
    R"(SELECT kind, stage, slot, space, resource, start, size, status, format, stride, first_mip,)"
    R"( mips, first_slice, slices, first_plane, planes, detail AS "detail:json",)"
    R"( view AS "view:json", id, name, slots, descriptor FROM binding_rows)"
    " WHERE id BETWEEN ? AND ? ORDER BY id";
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
  Slots,
  Descriptor
};

constexpr std::string_view kPlainDraws = R"(
  SELECT event, pipeline, state, json FROM draw_rows d JOIN event_rows e ON e.id = event
  JOIN argument_sets a ON a.id = arguments
  WHERE event BETWEEN ?1 AND ?2 AND NOT indirect AND commands IS NULL AND program IS NULL
    AND event NOT IN (SELECT event FROM call_uses WHERE event BETWEEN ?1 AND ?2
                      UNION SELECT event FROM shader_records WHERE event BETWEEN ?1 AND ?2)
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

// Of the two columns of all that `rows` gives for the id.
Hash digest_of(int64_t id, Statement& rows, std::unordered_map<int64_t, Hash>& known) {
  const auto [entry, is_new] = known.try_emplace(id);
  if (!is_new) return entry->second;
  Digest digest;
  for (rows.with(id); rows.step();) digest.add_texts(rows, {0, 1});
  return entry->second = digest.take();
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

DrawDigests::DrawDigests(const FrameFile& file)
    : facts(file),
      constants(file),
      has_sets_(binds_by_sets(file)),
      binding_rows_(file.prepare(kBindingRows)),
      set_rows_(file.prepare(
          "SELECT id, binding FROM binding_sets WHERE id BETWEEN ? AND ? ORDER BY id")),
      draw_rows_(file.prepare(kPlainDraws)),
      draw_sets_(file.prepare("SELECT event, binding_set FROM draw_sets"
                              " WHERE event BETWEEN ? AND ? AND possible = 0 ORDER BY event")),
      pipeline_rows_(file.prepare(
          "SELECT state, input_layout FROM pipelines WHERE id = ?1 UNION ALL"
          " SELECT stage, shader FROM pipeline_shaders WHERE pipeline = ?1 ORDER BY 1, 2")),
      state_row_(file.prepare("SELECT topology, json FROM draw_states WHERE id = ?")) {}

template <class Row>
std::span<const Row> DrawDigests::rows_with(int64_t id, Pages<Row>& pages, ReadPage<Row> read) {
  constexpr int64_t kPlaceInPage = 255;
  const int64_t first = id & ~kPlaceInPage;
  auto page = pages.find(first);
  if (page == pages.end())
    page = pages.emplace(first, (this->*read)(first, first + kPlaceInPage)).first;
  return std::ranges::equal_range(page->second, id, {}, &Row::id);
}

std::vector<DrawDigests::Binding> DrawDigests::read_bindings(int64_t first, int64_t last) {
  std::vector<Binding> page;
  Digest digest;
  for (Statement& row = binding_rows_.with(first, last); row.step();) {
    digest.add_texts(row, {Kind, StageName}).add_numbers(row, SlotNumber, Resource);
    if (has_sets_) digest.add_texts(row, {Status, Descriptor});
    const auto [place, is_new] = places_.try_emplace(digest.take());
    if (is_new) place->second = digest.add(binding_place(current_row())).take().low;
    Binding& binding = page.emplace_back(row.integer(Id), place->second);
    if (holds_constants(row.string(Kind))) {
      binding.state = digest.add_texts(row, {Status}).take();
      if (!row.is_null(Status) && row.string(Status) != "bound") continue;
      binding.constants = std::make_unique<ConstantBinding>(constant_binding(row));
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
  return page;
}

std::vector<DrawDigests::Member> DrawDigests::read_sets(int64_t first, int64_t last) {
  std::vector<Member> page;
  for (Statement& row = set_rows_.with(first, last); row.step();) {
    for (const Binding& each : rows_with(row.integer(1), bindings_, &DrawDigests::read_bindings))
      page.push_back({row.integer(0), &each});
  }
  return page;
}

std::vector<DrawDigests::Draw> DrawDigests::read_draws(int64_t first, int64_t last) {
  std::vector<Draw> page;
  for (Statement& row = draw_rows_.with(first, last); row.step();) {
    // An argument whose name starts with p may be the id of an object.
    const ByteView arguments = row.bytes(3);
    if (std::ranges::search(arguments, std::string_view("\"p"))) continue;
    page.push_back(
        {.id = row.integer(0),
         .pipeline = row.integer(1),
         .call = hash_bytes(arguments),
         .fixed_state = joined_hash(digest_of(row.integer(1), pipeline_rows_, pipelines_),
                                    digest_of(row.integer(2), state_row_, states_))});
  }
  auto draw = page.begin();
  for (Statement& row = draw_sets_.with(first, last); row.step();) {
    while (draw != page.end() && draw->id < row.integer(0)) ++draw;
    if (draw != page.end() && draw->id == row.integer(0)) draw->sets.push_back(row.integer(1));
  }
  return page;
}

const DrawDigests::Draw* DrawDigests::find(uint64_t event) {
  const std::span found = rows_with(static_cast<int64_t>(event), draws_, &DrawDigests::read_draws);
  return found.empty() ? nullptr : found.data();
}

void DrawDigests::list_bindings(const Draw& draw, std::vector<const Binding*>& all) {
  all.clear();
  for (const int64_t set : draw.sets) {
    for (const Member& each : rows_with(set, sets_, &DrawDigests::read_sets))
      all.push_back(each.binding);
  }
  std::ranges::sort(all, {}, &Binding::place);
}

Json DrawDigests::row_of(const Binding& binding) {
  binding_rows_.with(binding.id, binding.id).step();
  return current_row();
}

Json DrawDigests::current_row() const {
  Json row = row_json(binding_rows_);
  if (has_sets_) add_set(row);
  return row;
}

}  // namespace fp
