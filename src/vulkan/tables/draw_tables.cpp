#include "vulkan/tables/draw_tables.h"

#include <set>

#include "vulkan/tables/state_json.h"

namespace fp::vk {
namespace {

// Empty for one that has no row.
std::string_view kind_of_use(Role role) {
  switch (role) {
    case Role::Clear: return "clear";
    case Role::Resolve: return "resolve";
    case Role::Query: return "query";
    case Role::Arguments: return "arguments";
    case Role::Predicate: return "predicate";
    case Role::Immediate: return "immediate";
    case Role::Stream: return "counter";
    case Role::Announced: return {};
    default: return "copy";
  }
}

// A row of `buffer_copies` stands for all that its event writes.
bool is_one_copy_of_bytes(const Action& action) {
  return action.named.size() == 2 && std::ranges::all_of(action.named, [](const Access& side) {
           return side.role == Role::Copy && side.resource->is_buffer();
         });
}

}  // namespace

void DrawTables::start_submission(const Plan& plan, int64_t first_pass, CheckpointBytes bytes) {
  plan_ = &plan;
  first_pass_ = first_pass;
  bytes_ = std::move(bytes);
  inputs_.clear();
  for (const Copy& copy : plan.copies) {
    if (copy.kind == CopyKind::Input) inputs_.emplace(copy.owner, &copy);
  }
  bindings_.start_submission();
}

void DrawTables::add(int64_t event, const Action& action) {
  const api::Call& setting = action.state.settings[std::to_underlying(action.call.id)];
  if (action.starts_list || action.state.graphics.pipeline_by == action.number || setting.arguments)
    state_.reset();
  add_uses(event, action);
  for (const Barrier& each : action.barriers) {
    if (each.what && action.kind == ActionKind::Barrier) add_barrier(event, each);
  }
  if (action.runs_shaders()) add_draw(event, action);
}

void DrawTables::add_use(int64_t event, std::string_view kind, const Access& access) {
  const ResourcePart part = part_of(access);
  const auto format = access.role == Role::Clear && access.format
                          ? std::optional(name_in_tables(access.format))
                          : std::nullopt;
  file_.insert("INTO call_uses", event, part.resource, kind, access.writes, part.start, part.size,
               part.first_mip, part.mips, part.first_slice, part.slices, part.first_plane,
               part.planes, format);
}

void DrawTables::add_uses(int64_t event, const Action& action) {
  std::set<std::tuple<ResourcePart, bool>> listed;
  std::set<uint32_t> written_mips;
  for (const Access& each : action.named) {
    const std::string_view kind = kind_of_use(each.role);
    if (!kind.empty() && listed.emplace(part_of(each), each.writes).second)
      add_use(event, kind, each);
    if (each.writes) written_mips.insert(each.part.mip);
  }
  if (written_mips.size() == 1 || (action.pass() && !written_mips.empty())) {
    for (const auto& [first, size] : action.written_rects)
      file_.insert("INTO written_rects", event, first.x, first.y, size.width, size.height);
  }
  if (!is_one_copy_of_bytes(action)) return;
  const Access &from = action.named[0], &to = action.named[1];
  file_.insert("INTO buffer_copies", event, from.resource->id, from.bytes.first, to.resource->id,
               to.bytes.first,
               std::min(from.bytes.end - from.bytes.first, to.bytes.end - to.bytes.first));
}

void DrawTables::add_barrier(int64_t event, const Barrier& barrier) {
  const Object& resource = *barrier.what.resource;
  const auto insert = [&](std::string_view kind, std::optional<uint32_t> subresource,
                          const std::string& before, const std::string& after) {
    file_.insert("INTO barriers", event, resource.id, kind, subresource, before, after);
  };
  if (resource.is_buffer()) {
    const auto named = [](VkAccessFlags2 access) {
      return api::flags_text(api::constants_of<api::AccessBits>(), access);
    };
    return insert("access", std::nullopt, named(barrier.access_before),
                  named(barrier.access_after));
  }
  const std::vector<Region> regions = regions_of(barrier.what);
  const bool is_one_of_many = regions.size() == 1 && image_of(resource).subresources() > 1;
  insert("layout", is_one_of_many ? std::optional(regions[0].subresource) : std::nullopt,
         api::name_of(barrier.old_layout, "VK_IMAGE_LAYOUT_"),
         api::name_of(barrier.new_layout, "VK_IMAGE_LAYOUT_"));
  if (barrier.discards()) add_use(event, "discard", as_write(barrier.what));
}

std::optional<std::vector<DrawCounts>> DrawTables::commands_of(const Action& action) const {
  if (!action.indirect)
    return action.commands.empty() ? std::nullopt : std::optional(action.commands);
  const auto bytes_of = [&](const Access& wanted) -> std::optional<Bytes> {
    if (!wanted) return Bytes{};
    for (auto [each, end] = inputs_.equal_range(action.number); each != end; ++each) {
      if (each->second->region == regions_of(wanted)[0]) return bytes_(each->second->id);
    }
    return std::nullopt;
  };
  const std::optional<Bytes> records = bytes_of(action.indirect->records);
  const std::optional<Bytes> count = bytes_of(action.indirect->count);
  return records && count ? std::optional(indirect_commands(action, *records, *count))
                          : std::nullopt;
}

void DrawTables::add_draw(int64_t event, const Action& action) {
  const bool draws = action.kind == ActionKind::Draw;
  const auto commands = commands_of(action);
  for (size_t number = 0; commands && number < commands->size(); ++number) {
    const DrawCounts& each = (*commands)[number];
    const std::string_view call = !draws                ? "vkCmdDispatch"
                                  : action.indexed      ? "vkCmdDrawIndexed"
                                  : action.has_vertices ? "vkCmdDraw"
                                                        : "vkCmdDrawMeshTasksEXT";
    file_.append("INTO indirect_commands", event, number, call, each.vertices, each.instances,
                 each.first_vertex, each.first_index, each.first_instance, each.x, each.y, each.z,
                 std::string_view("[]"));
  }
  const Object* const pipeline = action.bind_point().pipeline;
  if (draws && pipeline && !state_) state_ = state_id(action.state);
  const auto pass = std::ranges::lower_bound(plan_->passes, action.number, {}, &Pass::last);
  const bool has_pass = draws && pass != plan_->passes.end() && pass->first <= action.number;
  const DrawCounts& counts = action.counts;
  file_.append(
      "INTO draw_rows", event, std::string_view(draws ? "draw" : "dispatch"),
      action.indirect || !action.commands.empty(),
      has_pass ? std::optional(first_pass_ + (pass - plan_->passes.begin())) : std::nullopt,
      pipeline ? std::optional(pipeline->id) : std::nullopt, draws ? state_ : std::nullopt,
      action.indexed, counts.vertices, counts.instances, counts.first_vertex, counts.first_index,
      counts.first_instance, counts.x, counts.y, counts.z,
      commands.transform(&std::vector<DrawCounts>::size), std::nullopt, std::nullopt);
  bindings_.add(event, action, plan_->skips(action.number));
}

int64_t DrawTables::state_id(const ListState& state) {
  const DrawState whole = state.draw_state();
  const auto [known, is_new] =
      states_.try_emplace({topology_name(whole), state_json(state, whole)}, states_.size() + 1);
  if (is_new)
    file_.insert("INTO draw_states", known->second, known->first.first, known->first.second);
  return known->second;
}

}  // namespace fp::vk
