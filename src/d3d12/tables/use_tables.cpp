#include "d3d12/tables/use_tables.h"

#include "d3d12/api/enum_text.h"
#include "d3d12/interpret/subresources.h"
#include "d3d12/plan/plan.h"
#include "d3d12/tables/binding_rows.h"
#include "format/texel_format.h"
#include "model/overloaded.h"

namespace fp {
namespace {

std::string_view use_kind(const Access& access) {
  if (access.is_structure()) return kStructureKind;
  switch (access.use.role) {
    case Role::Clear: return "clear";
    case Role::Resolve: return "resolve";
    case Role::Discard: return "discard";
    case Role::Query: return "query";
    case Role::Build: return "build";
    case Role::ShaderTable: return "shader_table";
    case Role::Arguments: return "arguments";
    case Role::Predicate: return "predicate";
    case Role::Immediate: return "immediate";
    case Role::ShadingRate: return "shading_rate";
    default: return "copy";
  }
}

}  // namespace

UseTables::UseTables(FrameWriter& file, Objects& objects)
    : file_(file),
      objects_(objects),
      insert_barrier_(file.prepare(
          "INSERT INTO barriers SELECT ?1, id, ?3, ?4, ?5, ?6 FROM resources WHERE id = ?2")) {}

void UseTables::add(int64_t event, const Action& action) {
  if (action.ended_pass) end_render_pass(event);
  if (action.kind == ActionKind::BeginPass) {
    open_pass_ = action.scope.pass;
    if (action.begins_planes) add_uses(event, open_pass_->cleared);
    if (action.begins_planes) add_uses(event, open_pass_->dropped);
    return;
  }
  add_uses(event, action.named.all());
  if (const auto& scratch = action.scratch) {
    const ResourcePart part = part_at(objects_, scratch->StartAddress, scratch->SizeInBytes);
    if (part.resource) add(event, {.kind = "scratch", .writes = true, .part = part});
  }
  add_buffer_copy(event, action);
  for (const D3D12_RECT& rect :
       action.written_rect ? std::span(&*action.written_rect, 1) : action.cleared_rects)
    file_.insert("INTO written_rects", event, rect.left, rect.top, int64_t{rect.right} - rect.left,
                 int64_t{rect.bottom} - rect.top);
  for (const AnyBarrier& each : action.barriers) add_barrier(event, each);
}

void UseTables::end_render_pass(int64_t event) {
  if (const std::optional<RenderPass> ended = std::exchange(open_pass_, {})) {
    add_uses(event, ended->resolved);
    add_uses(event, ended->discarded);
  }
}

void UseTables::add(int64_t event, const UseRow& row, DXGI_FORMAT view) {
  const ResourcePart& part = row.part;
  const auto format = view == DXGI_FORMAT_UNKNOWN ? std::nullopt : std::optional(format_name(view));
  file_.insert("INTO call_uses", event, part.resource, row.kind, row.writes, part.start, part.size,
               part.first_mip, part.mips, part.first_slice, part.slices, part.first_plane,
               part.planes, format);
}

// The subresources of a texture that follow each other make one row.
void UseTables::add_uses(int64_t event, std::span<const Access> accesses) {
  while (!accesses.empty()) {
    const Access& first = accesses.front();
    size_t count = 1;
    while (!is_buffer(first.resource->info.desc) && count < accesses.size() &&
           accesses[count].resource == first.resource &&
           accesses[count].use.writes == first.use.writes) {
      ++count;
    }
    add(event, {use_kind(first), first.use.writes, part_of(accesses.first(count))}, first.format);
    accesses = accesses.subspan(count);
  }
}

// A copy under a predicate may not have run, so it is only a use.
void UseTables::add_buffer_copy(int64_t event, const Action& action) {
  const std::vector<Access>& sides = action.named.all();
  const auto copies_bytes = [](const Access& side) {
    return side.use.role == Role::Copy && is_buffer(side.resource->info.desc);
  };
  if (!action.whole || action.state.is_predicated() || sides.size() != 2 ||
      !std::ranges::all_of(sides, copies_bytes))
    return;
  const Region& from = sides[0].region;
  const Region& to = sides[1].region;
  file_.insert("INTO buffer_copies", event, from.resource, from.first, to.resource, to.first,
               std::min(from.count, to.count));
}

void UseTables::add_barrier(int64_t event, const AnyBarrier& barrier) {
  constexpr auto kNull = std::nullopt;
  const auto add_change = [&](ObjectId resource, std::string_view kind,
                              std::optional<uint32_t> subresource, std::string_view prefix,
                              auto before, auto after) {
    insert_barrier_.run(event, resource, kind, subresource,
                        api::without_prefix(api::enum_text(before), prefix),
                        api::without_prefix(api::enum_text(after), prefix));
  };
  std::visit(
      Overloaded{[&](const Transition& each) {
                   const bool all = each.subresource == D3D12_RESOURCE_BARRIER_ALL_SUBRESOURCES;
                   add_change(each.resource,
                              each.begins ? "begin"
                              : each.ends ? "end"
                                          : "transition",
                              all ? kNull : std::optional(each.subresource),
                              "D3D12_RESOURCE_STATE_", each.before, each.after);
                 },
                 [&](const Aliasing& each) {
                   for (const ObjectId side : {each.before, each.after})
                     insert_barrier_.run(event, side, "aliasing", kNull, kNull, kNull);
                 },
                 [&](const UavBarrier& each) {
                   insert_barrier_.run(event, each.resource, "read_write", kNull, kNull, kNull);
                 },
                 [&](const D3D12_TEXTURE_BARRIER& each) {
                   add_change(api::id_of(each.pResource), "layout", kNull, "D3D12_BARRIER_LAYOUT_",
                              each.LayoutBefore, each.LayoutAfter);
                 },
                 [&](const D3D12_BUFFER_BARRIER& each) {
                   add_change(api::id_of(each.pResource), "access", kNull, "D3D12_BARRIER_ACCESS_",
                              each.AccessBefore, each.AccessAfter);
                 },
                 [](GlobalBarrier) {}},
      barrier);
}

}  // namespace fp
