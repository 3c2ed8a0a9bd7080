#include "structures.h"

#include <algorithm>

namespace scenes {
namespace {

constexpr auto kWritable = D3D12_RESOURCE_FLAG_ALLOW_UNORDERED_ACCESS;
constexpr State kStructure = D3D12_RESOURCE_STATE_RAYTRACING_ACCELERATION_STRUCTURE;
// From this size on, vkd3d-proton shares no allocation.
constexpr uint64_t kOwnAllocation = 2 << 20;

uint64_t least_room = 0;

}  // namespace

Words triangle_at(float depth) {
  return words_of(0.0F, 0.0F, depth, 1.0F, 0.0F, depth, 0.5F, 1.0F, depth);
}

D3D12_RAYTRACING_GEOMETRY_DESC triangles_in(const Resource& vertices, uint32_t count) {
  return {.Type = D3D12_RAYTRACING_GEOMETRY_TYPE_TRIANGLES,
          .Flags = D3D12_RAYTRACING_GEOMETRY_FLAG_OPAQUE,
          .Triangles = {.VertexFormat = DXGI_FORMAT_R32G32B32_FLOAT,
                        .VertexCount = count,
                        .VertexBuffer = {address(vertices), 3 * sizeof(float)}}};
}

Words instance(const Resource& bottom, uint32_t cell, uint32_t hit_group) {
  return words_of(D3D12_RAYTRACING_INSTANCE_DESC{
      .Transform = {{1, 0, 0, static_cast<float>(2 * cell)}, {0, 1, 0, 0}, {0, 0, 1, 0}},
      .InstanceID = cell + 1,
      .InstanceMask = 0xff,
      .InstanceContributionToHitGroupIndex = hit_group,
      .AccelerationStructure = address(bottom)});
}

BuildInputs bottom_level(const D3D12_RAYTRACING_GEOMETRY_DESC& geometry, BuildFlags flags) {
  return {.Type = D3D12_RAYTRACING_ACCELERATION_STRUCTURE_TYPE_BOTTOM_LEVEL,
          .Flags = flags,
          .NumDescs = 1,
          .pGeometryDescs = &geometry};
}

BuildInputs top_level(uint64_t instances, uint32_t count, D3D12_ELEMENTS_LAYOUT layout) {
  return {.Type = D3D12_RAYTRACING_ACCELERATION_STRUCTURE_TYPE_TOP_LEVEL,
          .NumDescs = count,
          .DescsLayout = layout,
          .InstanceDescs = instances};
}

Neighbours::Neighbours(Kit& kit) {
  const D3D12_HEAP_DESC desc{
      kOwnAllocation, {D3D12_HEAP_TYPE_DEFAULT}, 0, D3D12_HEAP_FLAG_ALLOW_ONLY_BUFFERS};
  ok(kit.device->CreateHeap(&desc, heap.iid(), heap.out()));
  structure = kit.place("bottom", heap, buffer_desc(kOwnAllocation / 2, kWritable), kStructure);
  words = kit.place("words", heap, buffer_desc(16, kWritable), kCommon, kOwnAllocation / 2);
  const Resource sevens = kit.upload(Words(4, 7));
  List& fill = kit.list();
  fill->CopyResource(words.get(), sevens.get());
  kit.run(fill);
}

bool builds_zero_what_follows(Kit& kit) {
  const Neighbours probe(kit);
  Builder builder(kit);
  builder.triangle_into(probe.structure);
  builder.run();
  const bool zeroes = kit.read(probe.words, kCommon) == filled(0, 4);
  least_room = zeroes ? kOwnAllocation : 0;
  return zeroes;
}

const Resource& Builder::upload(const Words& words) {
  return kept_.emplace_back(kit_.upload(words));
}

Resource Builder::build(const std::string& name, const BuildInputs& inputs) {
  Resource made = room(name, sizes(inputs).ResultDataMaxSizeInBytes);
  record(made, inputs, 0);
  return made;
}

void Builder::update(const Resource& structure, BuildInputs inputs) {
  inputs.Flags |= D3D12_RAYTRACING_ACCELERATION_STRUCTURE_BUILD_FLAG_PERFORM_UPDATE;
  record(structure, inputs, address(structure));
}

Resource Builder::copy(const std::string& name, const Resource& from, uint64_t size,
                       D3D12_RAYTRACING_ACCELERATION_STRUCTURE_COPY_MODE mode) {
  Resource made = room(name, size);
  list_.newer()->CopyRaytracingAccelerationStructure(address(made), address(from), mode);
  list_.uav_barrier();
  return made;
}

Resource Builder::triangle(float depth, BuildFlags flags) {
  return build("bottom", bottom_level(triangles_in(upload(triangle_at(depth))), flags));
}

void Builder::triangle_into(const Resource& structure) {
  record(structure, bottom_level(triangles_in(upload(triangle_at(1)))), 0);
}

Resource Builder::top(const Words& instances) {
  const size_t count = instances.size() * sizeof(uint32_t) / sizeof(D3D12_RAYTRACING_INSTANCE_DESC);
  return build("top", top_level(address(upload(instances)), count));
}

D3D12_RAYTRACING_ACCELERATION_STRUCTURE_PREBUILD_INFO Builder::sizes(
    const BuildInputs& inputs) const {
  D3D12_RAYTRACING_ACCELERATION_STRUCTURE_PREBUILD_INFO info{};
  kit_.newer<ID3D12Device5>()->GetRaytracingAccelerationStructurePrebuildInfo(&inputs, &info);
  return info;
}

Resource Builder::room(const std::string& name, uint64_t size) const {
  return kit_.make(name, buffer_desc(std::max(size, least_room), kWritable), kStructure);
}

void Builder::record(const Resource& structure, const BuildInputs& inputs, uint64_t source) {
  const auto needed = sizes(inputs);
  const uint64_t size =
      std::max({needed.ScratchDataSizeInBytes, needed.UpdateScratchDataSizeInBytes, UINT64{256}});
  kept_.push_back(kit_.make("scratch", buffer_desc(size, kWritable), kCommon));
  const D3D12_BUILD_RAYTRACING_ACCELERATION_STRUCTURE_DESC desc{address(structure), inputs, source,
                                                                address(kept_.back())};
  list_.newer()->BuildRaytracingAccelerationStructure(&desc, 0, nullptr);
  list_.uav_barrier();
}

}  // namespace scenes
