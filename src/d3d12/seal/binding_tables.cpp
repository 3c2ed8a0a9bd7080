#include "d3d12/seal/binding_tables.h"

#include <algorithm>
#include <utility>

#include "d3d12/timeline/bound_accesses.h"
#include "d3d12/timeline/views.h"
#include "format/texel_format.h"

namespace fp {
namespace {

constexpr uint32_t kLongestListedArray = 64;

const NamedBinding* named_at(const std::vector<NamedBinding>& names,
                             D3D12_DESCRIPTOR_RANGE_TYPE type, uint32_t slot, uint32_t space) {
  const auto found = std::ranges::find_if(names, [&](const NamedBinding& named) {
    return named.type == type && named.space == space && slot >= named.first &&
           slot - named.first < named.count;
  });
  return found == names.end() ? nullptr : &*found;
}

DescriptorKind kind_for(D3D12_DESCRIPTOR_RANGE_TYPE type) {
  switch (type) {
    case D3D12_DESCRIPTOR_RANGE_TYPE_CBV: return DescriptorKind::Cbv;
    case D3D12_DESCRIPTOR_RANGE_TYPE_SRV: return DescriptorKind::Srv;
    case D3D12_DESCRIPTOR_RANGE_TYPE_UAV: return DescriptorKind::Uav;
    default: return DescriptorKind::Sampler;
  }
}

std::string words_json(std::vector<std::optional<uint32_t>> words, uint32_t count) {
  words.resize(count);
  std::string json = "[";
  for (const std::optional<uint32_t>& word : words) {
    json += json.size() > 1 ? "," : "";
    json += word ? std::to_string(*word) : "null";
  }
  return json + "]";
}

bool sets_root_view(const DrawShape& shape, uint32_t parameter) {
  return shape.indirect && std::ranges::any_of(shape.indirect->arguments, [&](const auto& each) {
           return (each.Type == D3D12_INDIRECT_ARGUMENT_TYPE_CONSTANT_BUFFER_VIEW ||
                   each.Type == D3D12_INDIRECT_ARGUMENT_TYPE_SHADER_RESOURCE_VIEW ||
                   each.Type == D3D12_INDIRECT_ARGUMENT_TYPE_UNORDERED_ACCESS_VIEW) &&
                  each.ConstantBufferView.RootParameterIndex == parameter;
         });
}

// With no `slot`, it is about the index buffer.
void mark_if_indirect(const DrawShape& shape, BindingRow& row) {
  const auto sets = [&](const D3D12_INDIRECT_ARGUMENT_DESC& each) {
    return row.slot ? each.Type == D3D12_INDIRECT_ARGUMENT_TYPE_VERTEX_BUFFER_VIEW &&
                          each.VertexBuffer.Slot == *row.slot
                    : each.Type == D3D12_INDIRECT_ARGUMENT_TYPE_INDEX_BUFFER_VIEW;
  };
  if (!shape.indirect || std::ranges::none_of(shape.indirect->arguments, sets)) return;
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

BindingTables::BindingTables(FrameWriter& file, SealedObjects& objects)
    : objects_(objects),
      insert_binding_(
          file.prepare("INSERT INTO binding_rows VALUES"
                       " (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)")),
      insert_member_(file.prepare("INSERT OR IGNORE INTO binding_sets VALUES (?, ?)")),
      insert_set_(file.prepare("INSERT OR IGNORE INTO draw_sets VALUES (?, ?, ?)")) {}

void BindingTables::start_submission() {
  local_feeds_.clear();
  tables_.clear();
  arrays_.clear();
}

void BindingTables::add(int64_t event, const ListState& state, DrawShape shape) {
  const Bindings& bound = state.bound;
  const RootBindings& root = shape.draws ? bound.graphics : bound.compute;
  const RootConstants& constants = shape.draws ? state.graphics_constants : state.compute_constants;
  const ObjectId pipeline = bound.pipeline_id(objects_);
  const std::vector<Feed>& feeds = feeds_of(pipeline, root.signature);

  Rows from_root;
  std::vector key{std::to_underlying(pipeline), std::to_underlying(root.signature),
                  uint64_t{shape.skipped}};
  for (const ObjectId heap : bound.heaps) key.push_back(std::to_underlying(heap));
  for (const Feed& feed : feeds) {
    const uint64_t argument = root.arguments[feed.reach.parameter];
    if (feed.constants) {
      BindingRow& row = from_root.emplace_back(row_for(feed, 0));
      row.kind = "constants";
      row.detail = words_json(constants[feed.reach.parameter], *feed.constants);
    } else if (!feed.reach.in_table) {
      from_root.push_back(root_view(feed, argument));
      if (sets_root_view(shape, feed.reach.parameter)) {
        from_root.back().detail = R"({"root":true,"indirect":true})";
        from_root.back().status = BindingStatus::Indirect;
      }
    } else if (!feed.whole_heap) {
      key.push_back(argument);
    }
  }
  const auto [tables, is_new] = tables_.try_emplace(std::move(key));
  if (is_new) {
    Rows listed;
    for (const Feed& feed : feeds) {
      if (!feed.reach.in_table) continue;
      if (shape.skipped) {
        add_uncaptured_table(feed, listed);
        continue;
      }
      add_table(feed, bound_heap(bound, feed.reach.type), root.arguments[feed.reach.parameter],
                listed, tables->second.possible);
    }
    tables->second.listed = set_of(listed);
  }

  const auto fixed = shape.draws ? set_of(fixed_rows(state, shape)) : std::nullopt;
  for (const std::optional<int64_t>& set : {fixed, tables->second.listed, set_of(from_root)}) {
    if (set) insert_set_.run(event, false, *set);
  }
  for (const int64_t set : tables->second.possible) insert_set_.run(event, true, set);
}

BindingTables::Rows BindingTables::rows_of_command(const Bindings& bound, DrawShape shape,
                                                   ByteView command) {
  Bindings alone{.pipeline = bound.pipeline_id(objects_)};
  alone.apply(*shape.indirect, command);
  const RootBindings& root = shape.draws ? alone.graphics : alone.compute;
  Rows rows;
  if (shape.draws) add_geometry(alone, shape, rows);
  for (const Feed& feed :
       feeds_of(alone.pipeline, (shape.draws ? bound.graphics : bound.compute).signature)) {
    const uint64_t argument = root.arguments[feed.reach.parameter];
    if (argument != 0 && !feed.reach.in_table) rows.push_back(root_view(feed, argument));
  }
  return rows;
}

BindingTables::Rows BindingTables::rows_of_local(int64_t event, const Bindings& bound,
                                                 const LocalArguments& local) {
  const auto [known, is_new] =
      local_feeds_.try_emplace({bound.pipeline_id(objects_), local.signature});
  if (is_new) known->second = find_feeds(known->first.first, local.signature);
  Rows rows;
  std::vector<int64_t> possible;
  for (const Feed& feed : known->second) {
    if (feed.constants || feed.whole_heap) continue;
    const uint64_t argument = local.arguments.at(feed.reach.parameter);
    if (feed.reach.in_table) {
      add_table(feed, bound_heap(bound, feed.reach.type), argument, rows, possible);
    } else {
      rows.push_back(root_view(feed, argument));
    }
  }
  for (const int64_t set : possible) insert_set_.run(event, true, set);
  return rows;
}

const std::vector<BindingTables::Feed>& BindingTables::feeds_of(ObjectId pipeline,
                                                                ObjectId signature) {
  const auto [known, is_new] = feeds_.try_emplace({pipeline, signature});
  if (!is_new) return known->second;
  known->second = find_feeds(pipeline, objects_.root_signature(signature));
  // Only a local signature may have more parameters than a list can bind.
  std::erase_if(known->second,
                [](const Feed& feed) { return feed.reach.parameter >= D3D12_MAX_ROOT_COST; });
  return known->second;
}

std::vector<BindingTables::Feed> BindingTables::find_feeds(ObjectId pipeline_id,
                                                           const RootSignature* signature) const {
  std::vector<Feed> feeds;
  const SealedPipeline* pipeline = objects_.sealed_pipeline(pipeline_id);
  if (!pipeline || !signature) return feeds;

  for (size_t stage = 0; stage < pipeline->info.shaders.size(); ++stage) {
    const auto& shader = pipeline->info.shaders[stage];
    for (uint32_t index = 0; index < signature->parameters.size(); ++index) {
      const RootParameter& parameter = signature->parameters[index];
      const bool constants = parameter.type == D3D12_ROOT_PARAMETER_TYPE_32BIT_CONSTANTS;
      // A reach has no register, so each range is asked about alone. Root constants feed one as a
      // constant buffer does.
      for (const RootRange& range : parameter.ranges) {
        const RootParameter alone{constants ? D3D12_ROOT_PARAMETER_TYPE_CBV : parameter.type,
                                  parameter.visibility,
                                  {range}};
        for (Reach reach : reach_of({{shader}}, {{alone}})) {
          reach.parameter = index;
          feeds.push_back({reach, range.first + (reach.offset - range.offset), range.space,
                           pipeline->names[stage]});
          if (constants) {
            feeds.back().constants =
                std::min<uint32_t>(parameter.constant_count, D3D12_MAX_ROOT_COST);
          }
        }
      }
    }
    if (!shader->info.indexes_heaps) continue;
    for (const auto type : {D3D12_DESCRIPTOR_RANGE_TYPE_SRV, D3D12_DESCRIPTOR_RANGE_TYPE_UAV,
                            D3D12_DESCRIPTOR_RANGE_TYPE_CBV, D3D12_DESCRIPTOR_RANGE_TYPE_SAMPLER}) {
      const bool uav = type == D3D12_DESCRIPTOR_RANGE_TYPE_UAV;
      feeds.push_back(
          {.reach = {0, true, type, 0, kUnbounded, uav, uav, Certainty::Inferred, shader.get()},
           .whole_heap = true});
    }
  }
  return feeds;
}

BindingRow BindingTables::row_for(const Feed& feed, uint32_t index) {
  const PipelineShader& shader = *feed.reach.shader;
  BindingRow row{.kind = binding_kind(feed.reach.type),
                 .stage = shader.readable ? stage_name(shader.info.stage) : "unknown",
                 .writes = feed.reach.written};
  if (feed.whole_heap) return row;
  const uint32_t slot = feed.slot + index;
  row.slot = slot;
  row.space = feed.space;
  const NamedBinding* named = named_at(*feed.names, feed.reach.type, slot, feed.space);
  if (named && !named->name.empty()) {
    const bool element = named->count > 1 && feed.reach.count <= kLongestListedArray;
    row.name = element ? text("{}[{}]", named->name, slot - named->first) : named->name;
  }
  return row;
}

void BindingTables::add_targets(const ListState& state, DrawShape shape, Rows& rows) {
  uint32_t colours = 0;
  for (const Descriptor& view : state.targets) {
    BindingRow row{.kind = "target", .writes = true};
    describe_view(objects_, view, row);
    if (view.kind == DescriptorKind::Dsv) {
      row.kind = "depth_target";
      describe_depth_writes(view, objects_.sealed_pipeline(state.bound.pipeline_id(objects_)), row);
    } else {
      row.slot = colours++;
    }
    if (shape.skipped && row.status == BindingStatus::Invalid) {
      row.status = BindingStatus::NotCaptured;
    }
    if (view.kind != DescriptorKind::Unwritten) rows.push_back(std::move(row));
  }
}

BindingTables::Rows BindingTables::fixed_rows(const ListState& state, DrawShape shape) {
  const Bindings& bound = state.bound;
  const SealedPipeline* pipeline = objects_.sealed_pipeline(bound.pipeline_id(objects_));
  Rows rows;
  add_targets(state, shape, rows);
  add_geometry(bound, shape, rows);
  if (!pipeline) return rows;
  for (uint32_t slot = 0; pipeline->info.streams_output && slot < bound.streams.size(); ++slot) {
    const D3D12_STREAM_OUTPUT_BUFFER_VIEW& view = bound.streams[slot];
    if (view.SizeInBytes == 0) continue;
    rows.push_back({.kind = "stream_output", .slot = slot, .writes = true});
    describe_address(objects_, view.BufferLocation, view.SizeInBytes, rows.back());
    rows.push_back({.kind = "counter", .slot = slot, .writes = true});
    describe_address(objects_, view.BufferFilledSizeLocation, sizeof(uint32_t), rows.back());
  }
  return rows;
}

void BindingTables::add_geometry(const Bindings& bound, DrawShape shape, Rows& rows) {
  if (shape.indexed) {
    const D3D12_INDEX_BUFFER_VIEW& view = bound.indices;
    rows.push_back({.kind = "index_buffer",
                    .format = view.Format,
                    .stride = plane_layout(view.Format, 0).block_bytes});
    describe_address(objects_, view.BufferLocation, view.SizeInBytes, rows.back());
    mark_if_indirect(shape, rows.back());
  }
  const SealedPipeline* pipeline = objects_.sealed_pipeline(bound.pipeline_id(objects_));
  for (uint32_t slot = 0; pipeline && slot < bound.vertices.size(); ++slot) {
    const D3D12_VERTEX_BUFFER_VIEW& view = bound.vertices[slot];
    // The input layout of a generic program is not known, so any buffer that is bound counts.
    if (pipeline->is_state_object ? view.BufferLocation == 0
                                  : !pipeline->vertex_slots.contains(slot)) {
      continue;
    }
    rows.push_back({.kind = "vertex_buffer", .slot = slot, .stride = view.StrideInBytes});
    describe_address(objects_, view.BufferLocation, view.SizeInBytes, rows.back());
    mark_if_indirect(shape, rows.back());
  }
}

BindingRow BindingTables::root_view(const Feed& feed, uint64_t argument) {
  BindingRow row = row_for(feed, 0);
  const NamedBinding* named = named_at(*feed.names, feed.reach.type, feed.slot, feed.space);
  const uint32_t declared = named ? named->size : 0;
  row.detail = R"({"root":true})";
  if (feed.reach.type == D3D12_DESCRIPTOR_RANGE_TYPE_CBV) {
    describe_address(objects_, argument, declared != 0 ? declared : kLargestConstantBuffer, row);
    if (declared == 0) row.detail = R"({"root":true,"unsized":true})";
  } else {
    describe_address(objects_, argument, Accesses::kToTheEnd, row);
    if (declared != 0) row.stride = declared;
  }
  return row;
}

BindingRow BindingTables::array_row(const Feed& feed) {
  BindingRow row = row_for(feed, 0);
  row.slots = feed.reach.count == kUnbounded ? std::nullopt : std::optional(feed.reach.count);
  row.status = BindingStatus::Array;
  return row;
}

void BindingTables::add_uncaptured_table(const Feed& feed, Rows& listed) {
  const bool whole = feed.reach.count > kLongestListedArray;
  for (uint32_t i = 0; i < (whole ? 1 : feed.reach.count); ++i) {
    listed.push_back(whole ? array_row(feed) : row_for(feed, i));
    listed.back().status = BindingStatus::NotCaptured;
  }
}

void BindingTables::add_table(const Feed& feed, const DescriptorHeapInfo* heap, uint64_t argument,
                              Rows& listed, std::vector<int64_t>& possible) {
  const Reach& reach = feed.reach;
  const std::optional<uint32_t> start = !heap             ? std::nullopt
                                        : feed.whole_heap ? std::optional(0U)
                                                          : heap->index_of(argument);
  const uint64_t first = uint64_t{start.value_or(0)} + reach.offset;
  if (reach.count <= kLongestListedArray) {
    for (uint32_t i = 0; i < reach.count; ++i) {
      if (start && first + i < heap->desc.NumDescriptors) {
        add_slot(row_for(feed, i), reach, objects_.descriptor(heap->id, first + i), listed);
        continue;
      }
      listed.push_back(row_for(feed, i));
      listed.back().status = argument == 0 ? BindingStatus::Unbound : BindingStatus::Invalid;
    }
    return;
  }

  listed.push_back(array_row(feed));
  if (!start || first >= heap->desc.NumDescriptors) return;
  const auto [known, is_new] =
      arrays_.try_emplace({heap->id, first, reach.count, reach.type, reach.written, reach.counted});
  if (is_new) {
    Rows held;
    const std::map<uint32_t, Descriptor>& slots = objects_.slots(heap->id);
    for (auto slot = slots.lower_bound(first);
         slot != slots.end() && slot->first - first < reach.count; ++slot) {
      add_slot({.kind = binding_kind(reach.type), .writes = reach.written}, reach, slot->second,
               held);
    }
    std::erase_if(held, [](const BindingRow& row) { return !row.part.resource; });
    for (BindingRow& row : held) row.view.clear();  // `possible_uses` does not show it.
    known->second = set_of(held);
  }
  if (const std::optional<int64_t> set = known->second) possible.push_back(*set);
}

// A descriptor of another type than the shader expects is stale, and reaches nothing.
void BindingTables::add_slot(BindingRow row, const Reach& reach, const Descriptor& view,
                             Rows& rows) {
  const bool feedback = view.kind == DescriptorKind::Feedback;
  const bool fits = (feedback ? DescriptorKind::Uav : view.kind) == kind_for(reach.type);
  if (fits && reach.counted && view.has_desc &&
      view.uav.ViewDimension == D3D12_UAV_DIMENSION_BUFFER && view.second != ObjectId::None) {
    Accesses counter(objects_);
    counter.add_bytes(view.second, view.uav.Buffer.CounterOffsetInBytes, sizeof(uint32_t), {});
    BindingRow& added = rows.emplace_back(row);
    added.part = part_of(counter.all());
    added.kind = "counter";
    added.writes = true;
    if (!added.part.resource) added.status = BindingStatus::Invalid;
  }
  if (fits || view.kind == DescriptorKind::Unwritten) {
    describe_view(objects_, view, row);
  } else {
    row.status = BindingStatus::Invalid;
  }
  rows.push_back(std::move(row));
}

const DescriptorHeapInfo* BindingTables::bound_heap(const Bindings& bound,
                                                    D3D12_DESCRIPTOR_RANGE_TYPE type) {
  const bool sampler = type == D3D12_DESCRIPTOR_RANGE_TYPE_SAMPLER;
  for (const ObjectId id : bound.heaps) {
    const DescriptorHeapInfo* heap = objects_.descriptor_heap(id);
    if (heap && (heap->desc.Type == D3D12_DESCRIPTOR_HEAP_TYPE_SAMPLER) == sampler) return heap;
  }
  return nullptr;
}

std::optional<int64_t> BindingTables::set_of(const Rows& rows) {
  if (rows.empty()) return std::nullopt;
  std::vector<int64_t> ids;
  ids.reserve(rows.size());
  for (const BindingRow& row : rows) {
    const auto [known, is_new] =
        bindings_.try_emplace(hash_of(row, scratch_), bindings_.size() + 1);
    ids.push_back(known->second);
    if (!is_new) continue;
    const ResourcePart& part = row.part;
    const auto format =
        row.format == DXGI_FORMAT_UNKNOWN ? std::nullopt : std::optional(format_name(row.format));
    insert_binding_.run(known->second, row.kind, row.stage, row.slot, row.space, row.slots,
                        row.name, part.resource, row.writes, format, part.start, part.size,
                        row.stride, part.first_mip, part.mips, part.first_slice, part.slices,
                        row.detail, part.first_plane, part.planes, status_name(row.status),
                        view_json(row));
  }
  const auto [set, is_new] = sets_.try_emplace(
      hash_bytes(view_bytes(ids.data(), ids.size() * sizeof(int64_t))), sets_.size() + 1);
  if (is_new) {
    for (const int64_t id : ids) insert_member_.run(set->second, id);
  }
  return set->second;
}

}  // namespace fp
