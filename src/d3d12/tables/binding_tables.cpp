#include "d3d12/tables/binding_tables.h"

#include "base/text.h"
#include "d3d12/interpret/views.h"
#include "format/texel_format.h"

namespace fp {
namespace {

constexpr uint32_t kLongestListedArray = 64;

std::string words_json(const RootState& root, const Reach& constants) {
  std::string json = "[";
  for (uint32_t index = 0; index < constants.count; ++index) {
    const RootArgument* word = root.find(constants.parameter, index);
    json += index > 0 ? "," : "";
    json += word && word->type == D3D12_ROOT_PARAMETER_TYPE_32BIT_CONSTANTS
                ? std::to_string(word->value)
                : "null";
  }
  return json + "]";
}

// With no `slot`, it is about the index buffer.
void mark_if_indirect(const Action& draw, BindingRow& row) {
  const auto sets = [&](const D3D12_INDIRECT_ARGUMENT_DESC& each) {
    return row.slot ? each.Type == D3D12_INDIRECT_ARGUMENT_TYPE_VERTEX_BUFFER_VIEW &&
                          each.VertexBuffer.Slot == *row.slot
                    : each.Type == D3D12_INDIRECT_ARGUMENT_TYPE_INDEX_BUFFER_VIEW;
  };
  if (!draw.indirect || std::ranges::none_of(draw.indirect->arguments, sets)) return;
  row.detail = R"({"indirect":true})";
  row.status = BindingStatus::Indirect;
  row.stride.reset();
}

// Where a draw can write one plane and not the other, the row has that plane alone.
void describe_depth_writes(const Descriptor& view, const SealedPipeline* pipeline,
                           BindingRow& row) {
  const bool depth = !is_read_only_plane(view, 0) && (!pipeline || pipeline->writes_depth);
  const bool stencil = row.part.planes > 1U && !is_read_only_plane(view, 1) &&
                       (!pipeline || pipeline->writes_stencil);
  row.writes = depth || stencil;
  if (!row.part.resource || depth == stencil) return;
  row.part.first_plane = stencil ? 1 : 0;
  row.part.planes = 1;
}

}  // namespace

void BindingTables::start_submission() {
  bindings_.emplace(objects_);
  tables_.clear();
  arrays_.clear();
  samplers_.clear();
}

void BindingTables::add(int64_t event, const Action& action, bool skipped) {
  const std::span<const Binding> all = bindings_->of(action);
  Rows from_root;
  std::vector key{std::to_underlying(action.state.pipeline_id(objects_)),
                  std::to_underlying(action.root().signature.value), uint64_t{skipped}};
  for (const ObjectId heap : action.state.heaps.value) key.push_back(std::to_underlying(heap));
  for (const Binding& each : all) {
    const Reach& reach = *each.reach;
    if (reach.in_heap()) {
      key.push_back(each.argument);
      if (reach.changed_at.empty()) continue;
      key.push_back(each.changed_slots ? each.changed_slots->size() : UINT64_MAX);
      if (each.changed_slots) std::ranges::copy(*each.changed_slots, std::back_inserter(key));
    } else if (reach.source == Reach::Source::Constants) {
      BindingRow& row = from_root.emplace_back(row_for(reach));
      row.kind = "constants";
      row.detail = words_json(action.root(), reach);
    } else {
      BindingRow& row = from_root.emplace_back(root_view(each));
      if (!action.indirect || !action.indirect->sets_root_view(reach.parameter)) continue;
      row.detail = R"({"root":true,"indirect":true})";
      row.status = BindingStatus::Indirect;
    }
  }

  const auto [tables, is_new] = tables_.try_emplace(std::move(key));
  if (is_new) {
    Rows listed;
    listed.reserve(all.size() + 1);
    for (const Binding& each : all) {
      if (each.reach->in_heap()) add_table(each, skipped, listed, tables->second.possible);
    }
    const auto [samplers, is_new_pair] =
        samplers_.try_emplace({tables->first[0], tables->first[1]});
    if (is_new_pair) add_static_samplers(action, samplers->second);
    listed.insert(listed.end(), samplers->second.begin(), samplers->second.end());
    tables->second.listed = sets_.set_of(listed);
  }
  if (action.kind == ActionKind::Draw)
    sets_.add(event, /*possible=*/false, sets_.set_of(fixed_rows(action, skipped)));
  for (const auto set : {tables->second.listed, sets_.set_of(from_root)})
    sets_.add(event, /*possible=*/false, set);
  for (const int64_t set : tables->second.possible) sets_.add(event, /*possible=*/true, set);
}

void BindingTables::follow_records(int64_t event, const Action& action, const CallRecords& records,
                                   const std::function<void(const Rows&)>& use) {
  Rows rows;
  std::vector<int64_t> possible;
  const auto add_all = [&](std::span<const Binding> all, bool with_tables) {
    for (const Binding& each : all) {
      if (each.reach->source == Reach::Source::RootView) rows.push_back(root_view(each));
      if (each.reach->in_heap() && with_tables) add_table(each, /*skipped=*/false, rows, possible);
    }
    use(std::exchange(rows, {}));
  };
  for (const LocalArguments& local : records.locals)
    add_all(bindings_->of(action.state, local), /*with_tables=*/true);
  for_each_command(action, records, [&](const ListState& alone, const RootState& root) {
    if (action.kind == ActionKind::Draw) add_geometry(action, alone, rows);
    add_all(bindings_->of(alone, root), /*with_tables=*/false);
  });
  for (const int64_t set : possible) sets_.add(event, /*possible=*/true, set);
}

void BindingTables::add_static_samplers(const Action& action, Rows& rows) {
  const RootSignature* signature = objects_.root_signature(action.root().signature.value);
  if (!signature || !action.pipeline()) return;
  for (const auto& shader : action.pipeline()->shaders) {
    for (const StaticSampler& sampler : signature->samplers) {
      const auto is_fed = [&](const ShaderBinding& each) {
        return each.type == D3D12_DESCRIPTOR_RANGE_TYPE_SAMPLER && each.space == sampler.space &&
               sampler.slot >= each.first && sampler.slot - each.first < each.count;
      };
      if (!is_visible(sampler.visibility, shader->info.stage) ||
          std::ranges::none_of(shader->info.bindings, is_fed))
        continue;
      BindingRow& row = rows.emplace_back(row_for({.type = D3D12_DESCRIPTOR_RANGE_TYPE_SAMPLER,
                                                   .shader = shader.get(),
                                                   .space = sampler.space,
                                                   .first_register = sampler.slot}));
      row.parameter.reset();
      row.detail = sampler_json(sampler.desc);
    }
  }
}

const NamedBinding* BindingTables::named_at(const Reach& reach, uint32_t index) const {
  const uint32_t slot = reach.first_register + index;
  for (const NamedBinding& named : objects_.names_in(reach.shader->hash)) {
    if (named.type == reach.type && named.space == reach.space && slot >= named.first &&
        slot - named.first < named.count)
      return &named;
  }
  return nullptr;
}

BindingRow BindingTables::row_for(const Reach& reach, uint32_t index) const {
  BindingRow row{
      .kind = binding_kind(reach.type), .stage = reach.shader->stage(), .writes = reach.written};
  if (reach.source == Reach::Source::WholeHeap) return row;
  row.parameter = reach.parameter;
  row.slot = reach.first_register + index;
  row.space = reach.space;
  if (const NamedBinding* named = named_at(reach, index); named && !named->name.empty()) {
    const bool element = named->count > 1 && reach.count <= kLongestListedArray;
    row.name = element ? text("{}[{}]", named->name, *row.slot - named->first) : named->name;
  }
  return row;
}

BindingRow BindingTables::root_view(const Binding& binding) {
  const Reach& reach = *binding.reach;
  BindingRow row = row_for(reach);
  const NamedBinding* named = named_at(reach, 0);
  const uint32_t declared = named ? named->size : 0;
  const bool constants = reach.type == D3D12_DESCRIPTOR_RANGE_TYPE_CBV;
  describe_address(objects_, binding.argument,
                   constants && declared != 0 ? declared : binding.root_view_bytes, row);
  row.detail = constants && declared == 0 ? R"({"root":true,"unsized":true})" : R"({"root":true})";
  if (!constants && declared != 0) row.stride = declared;
  return row;
}

BindingTables::Rows BindingTables::fixed_rows(const Action& draw, bool skipped) {
  const SealedPipeline* pipeline = objects_.sealed_pipeline(draw.state.pipeline_id(objects_));
  Rows rows;
  rows.reserve(draw.state.targets.value.size() + draw.state.vertex_slots + 1);
  uint32_t colours = 0;
  for (const Descriptor& view : draw.state.targets.value) {
    BindingRow row{.kind = "target", .writes = true};
    describe_view(objects_, view, row);
    if (view.kind == DescriptorKind::Dsv) {
      row.kind = "depth_target";
      describe_depth_writes(view, pipeline, row);
    } else {
      row.slot = colours++;
    }
    if (skipped && row.status == BindingStatus::Invalid) row.status = BindingStatus::NotCaptured;
    if (view.kind != DescriptorKind::Unwritten) rows.push_back(std::move(row));
  }
  add_geometry(draw, draw.state, rows);

  const bool streams = draw.pipeline() && draw.pipeline()->streams_output;
  for (uint32_t slot = 0; streams && slot < draw.state.streams.size(); ++slot) {
    const D3D12_STREAM_OUTPUT_BUFFER_VIEW& view = draw.state.streams[slot].value;
    if (view.SizeInBytes == 0) continue;
    rows.push_back({.kind = "stream_output", .slot = slot, .writes = true});
    describe_address(objects_, view.BufferLocation, view.SizeInBytes, rows.back());
    rows.push_back({.kind = "counter", .slot = slot, .writes = true});
    describe_address(objects_, view.BufferFilledSizeLocation, sizeof(uint32_t), rows.back());
  }
  return rows;
}

void BindingTables::add_geometry(const Action& draw, const ListState& state, Rows& rows) {
  if (draw.indexed) {
    const D3D12_INDEX_BUFFER_VIEW& view = state.indices.value;
    rows.push_back({.kind = "index_buffer", .format = view.Format, .stride = index_bytes(view)});
    describe_address(objects_, view.BufferLocation, view.SizeInBytes, rows.back());
    mark_if_indirect(draw, rows.back());
  }
  const SealedPipeline* pipeline = objects_.sealed_pipeline(state.pipeline_id(objects_));
  for (uint32_t slot = 0; pipeline && draw.has_vertices && slot < state.vertices.size(); ++slot) {
    const D3D12_VERTEX_BUFFER_VIEW& view = state.vertices[slot].value;
    // The input layout of a generic program is not known, so any buffer that is bound counts.
    if (pipeline->is_state_object ? view.BufferLocation == 0
                                  : !pipeline->vertex_slots.contains(slot)) {
      continue;
    }
    rows.push_back({.kind = "vertex_buffer", .slot = slot, .stride = view.StrideInBytes});
    describe_address(objects_, view.BufferLocation, view.SizeInBytes, rows.back());
    mark_if_indirect(draw, rows.back());
  }
}

void BindingTables::add_table(const Binding& binding, bool skipped, Rows& listed,
                              std::vector<int64_t>& possible) {
  const Reach& reach = *binding.reach;
  const Reach others = binding.changed_slots ? reach.only_read() : reach;
  const std::set<uint64_t> changed = binding.changed_slots.value_or(std::set<uint64_t>{});
  const auto [first, end] = binding.slots();
  if (reach.count > kLongestListedArray) {
    BindingRow& row = listed.emplace_back(row_for(reach));
    row.slots = reach.count == kUnbounded ? std::nullopt : std::optional(reach.count);
    row.status = skipped ? BindingStatus::NotCaptured : BindingStatus::Array;
    if (skipped || first >= end) return;
    row.heap = binding.heap->id;
    row.descriptor = first;
    const auto add_set = [&](Range slots, const Reach& how) {
      if (const auto set = set_of_array(binding.heap->id, slots, how)) possible.push_back(*set);
    };
    add_set({first, end}, others);
    for (const uint64_t slot : changed) add_set({slot, slot + 1}, reach);
    return;
  }
  for (uint32_t i = 0; i < reach.count; ++i) {
    if (!skipped && first + i < end) {
      const Reach& how = changed.contains(first + i) ? reach : others;
      add_slot(row_for(how, i), how, objects_.descriptor(binding.heap->id, first + i), listed);
      continue;
    }
    listed.emplace_back(row_for(reach, i)).status = skipped ? BindingStatus::NotCaptured
                                                    : binding.argument == 0
                                                        ? BindingStatus::Unbound
                                                        : BindingStatus::Invalid;
  }
}

std::optional<int64_t> BindingTables::set_of_array(ObjectId heap, Range range, const Reach& reach) {
  const auto [first, end] = range;
  const auto [known, is_new] =
      arrays_.try_emplace({heap, first, end, reach.type, reach.written, reach.counted});
  if (!is_new) return known->second;
  Rows held;
  objects_.slots().for_each(heap, range, [&](uint32_t, const Descriptor& view) {
    add_slot({.kind = binding_kind(reach.type), .writes = reach.written}, reach, view, held);
  });
  std::erase_if(held, [](const BindingRow& row) { return !row.part.resource; });
  for (BindingRow& row : held) row.view.clear();  // `possible_uses` does not show it.
  return known->second = sets_.set_of(held);
}

void BindingTables::add_slot(BindingRow row, const Reach& reach, const Descriptor& view,
                             Rows& rows) {
  if (reach.counted && has_counter(view)) {
    Accesses counter(objects_);
    add_counter(view, reach, {}, counter);
    BindingRow& added = rows.emplace_back(row);
    added.part = part_of(counter.all());
    added.kind = "counter";
    added.writes = true;
    if (!added.part.resource) added.status = BindingStatus::Invalid;
  }
  if (fits(view, reach) || view.kind == DescriptorKind::Unwritten) {
    describe_view(objects_, view, row);
  } else {
    row.status = BindingStatus::Invalid;
  }
  rows.push_back(std::move(row));
}

}  // namespace fp
