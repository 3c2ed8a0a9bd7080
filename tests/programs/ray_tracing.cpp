// Ray tracing. A ray that hits leaves the instance's id in hundreds, plus the distance.
#include "shaders/ray_tracing.h"

#include <array>

#include "shaders/ray_locals.h"
#include "shaders/ray_query.h"
#include "shaders/ray_subobjects.h"
#include "state_objects.h"
#include "structures.h"

namespace scenes {
namespace {

constexpr uint32_t kMissed = 99;

// Tells whether a build spares the memory behind its structure.
bool need_rays(Kit& kit, D3D12_RAYTRACING_TIER tier = D3D12_RAYTRACING_TIER_1_0) {
  const auto has = kit.features<D3D12_FEATURE_DATA_D3D12_OPTIONS5>(D3D12_FEATURE_D3D12_OPTIONS5);
  if (has.RaytracingTier < D3D12_RAYTRACING_TIER_1_0) skip("this runtime has no ray tracing");
  if (has.RaytracingTier < tier) skip("this runtime lacks ray tracing tier 1.1");
  return !builds_zero_what_follows(kit);
}

Words record(const StateObject& pipeline, const char* name, const Words& arguments = {}) {
  const auto* identifier = static_cast<const uint32_t*>(
      fp::query<ID3D12StateObjectProperties>(pipeline.get())->GetShaderIdentifier(wide(name)));
  require(identifier != nullptr);
  Words words(identifier, identifier + D3D12_SHADER_IDENTIFIER_SIZE_IN_BYTES / sizeof(uint32_t));
  return words_of(words, arguments);
}

// The ray generation, miss, hit group and callable tables, in one buffer.
class Tables {
 public:
  Tables(Kit& kit, const std::array<std::vector<Words>, 4>& records) {
    for (size_t table = 0; table < records.size(); ++table) {
      starts_[table + 1] = starts_[table] + records[table].size() * kStride;
      for (const Words& each : records[table]) {
        words_ = words_of(words_, each, Words(kStride / sizeof(uint32_t) - each.size()));
      }
    }
    buffer_ = kit.buffer("tables", words_);
  }

  D3D12_DISPATCH_RAYS_DESC rays(uint32_t count) const {
    return {{range(0).StartAddress, kStride}, range(1), range(2), range(3), count, 1, 1};
  }

  void expect_inputs() const {
    const Bytes bytes = bytes_of(words_);
    for (size_t table = 0; table + 1 < starts_.size(); ++table) {
      const Bytes part(bytes.data() + starts_[table], bytes.data() + starts_[table + 1]);
      if (!part.empty()) expect({"input", "tables", part, 0, starts_[table]});
    }
  }

 private:
  static constexpr uint64_t kStride = D3D12_RAYTRACING_SHADER_TABLE_BYTE_ALIGNMENT;

  D3D12_GPU_VIRTUAL_ADDRESS_RANGE_AND_STRIDE range(size_t table) const {
    const uint64_t size = starts_[table + 1] - starts_[table];
    if (size == 0) return {};
    return {address(buffer_) + starts_[table], size, kStride};
  }

  Words words_;
  std::array<uint64_t, 5> starts_{};
  Resource buffer_;
};

StateObject plain_pipeline(const Kit& kit) {
  return Subobjects(kit)
      .library(shaders::ray_tracing_library)
      .hit_group("triangles", "on_triangle")
      .hit_group("boxes", "on_box", "through_box")
      .ray_limits()
      .make();
}

Tables plain_tables(Kit& kit, const StateObject& pipeline, const char* start = "cast") {
  return {kit,
          {{{record(pipeline, start)},
            {record(pipeline, "missed")},
            {record(pipeline, "triangles"), record(pipeline, "boxes")}}}};
}

// Triangles at the depths 1, 2 and 3, in the cells 0, 1 and 3.
struct ThreeTriangles {
  explicit ThreeTriangles(Kit& kit, uint32_t second_hit_group = 0) {
    Builder builder(kit);
    for (const float depth : {1.0F, 2.0F, 3.0F}) bottoms.push_back(builder.triangle(depth));
    instances = words_of(instance(bottoms[0], 0), instance(bottoms[1], 1, second_hit_group),
                         instance(bottoms[2], 3));
    top = builder.top(instances);
    builder.run();
  }

  std::vector<Resource> bottoms;
  Words instances;
  Resource top;
};

void bind(const List& list, const StateObject& pipeline, const Resource& top,
          const Resource& words) {
  list.newer()->SetPipelineState1(pipeline.get());
  if (top) list->SetComputeRootShaderResourceView(kSource, address(top));
  list->SetComputeRootUnorderedAccessView(kWords, address(words));
}

// Casts a ray for each of `results` as the last thing in the frame.
void cast_and_end(Kit& kit, List& list, const Tables& tables, const Resource& words,
                  const Words& results) {
  const D3D12_DISPATCH_RAYS_DESC rays = tables.rays(results.size());
  list.newer()->DispatchRays(&rays);
  kit.run(list);
  kit.end();
  tables.expect_inputs();
  expect({"output", "words", bytes_of(results)});
  require_same(kit.read(words, kCommon), bytes_of(results));
}

// At depth 3: the indices pass over a nearer triangle, and the transform moves the other.
Resource indexed_and_transformed(Builder& builder) {
  auto geometry = triangles_in(builder.upload(words_of(triangle_at(0), triangle_at(1))), 6);
  geometry.Triangles.IndexFormat = DXGI_FORMAT_R16_UINT;
  geometry.Triangles.IndexCount = 3;
  geometry.Triangles.IndexBuffer = address(builder.upload({0x40003, 5}));
  geometry.Triangles.Transform3x4 =
      address(builder.upload(words_of(std::array<float, 12>{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 2})));
  return builder.build("indexed", bottom_level(geometry));
}

Resource one_box(Builder& builder) {
  const Resource& box = builder.upload(words_of(D3D12_RAYTRACING_AABB{0, 0, 6, 1, 1, 8}));
  return builder.build(
      "box", bottom_level({.Type = D3D12_RAYTRACING_GEOMETRY_TYPE_PROCEDURAL_PRIMITIVE_AABBS,
                           .AABBs = {1, {address(box), sizeof(D3D12_RAYTRACING_AABB)}}}));
}

Resource updated_to(Builder& builder, float depth) {
  constexpr auto kFlags = D3D12_RAYTRACING_ACCELERATION_STRUCTURE_BUILD_FLAG_ALLOW_UPDATE;
  Resource made = builder.triangle(1, kFlags);
  builder.update(made, bottom_level(triangles_in(builder.upload(triangle_at(depth))), kFlags));
  return made;
}

Resource cloned(Kit& kit, float depth) {
  Builder builder(kit);
  const Resource original = builder.triangle(depth);
  D3D12_RESOURCE_DESC desc;
  Resource made = builder.copy("clone", original, original->GetDesc(&desc)->Width,
                               D3D12_RAYTRACING_ACCELERATION_STRUCTURE_COPY_MODE_CLONE);
  builder.run();
  return made;
}

Resource compacted(Kit& kit, float depth) {
  const Resource size = kit.buffer("size", {0, 0});
  Builder first(kit);
  const Resource original =
      first.triangle(depth, D3D12_RAYTRACING_ACCELERATION_STRUCTURE_BUILD_FLAG_ALLOW_COMPACTION);
  const D3D12_RAYTRACING_ACCELERATION_STRUCTURE_POSTBUILD_INFO_DESC question{
      address(size), D3D12_RAYTRACING_ACCELERATION_STRUCTURE_POSTBUILD_INFO_COMPACTED_SIZE};
  const D3D12_GPU_VIRTUAL_ADDRESS source = address(original);
  first.list().newer()->EmitRaytracingAccelerationStructurePostbuildInfo(&question, 1, &source);
  first.run();
  uint64_t needed = 0;
  std::memcpy(&needed, kit.read(size, kCommon).data(), sizeof needed);
  Builder second(kit);
  Resource made = second.copy("compacted", original, needed,
                              D3D12_RAYTRACING_ACCELERATION_STRUCTURE_COPY_MODE_COMPACT);
  second.run();
  return made;
}

SCENE(structures_whose_inputs_are_gone) {
  need_rays(kit);
  std::vector<Resource> bottoms;
  Resource top;
  {
    Builder first(kit);
    bottoms = {indexed_and_transformed(first), one_box(first), updated_to(first, 4)};
    first.run();
    bottoms.push_back(cloned(kit, 5));
    bottoms.push_back(compacted(kit, 6));
    Builder second(kit);
    top = second.top(words_of(instance(bottoms[0], 0), instance(bottoms[1], 1, 1),
                              instance(bottoms[2], 2), instance(bottoms[3], 3),
                              instance(bottoms[4], 4)));
    second.run();
  }
  const StateObject pipeline = plain_pipeline(kit);
  const Tables tables = plain_tables(kit, pipeline);
  const Resource words = kit.buffer("words", Words(6));

  Kit::begin();
  List& list = kit.list();
  bind(list, pipeline, top, words);
  cast_and_end(kit, list, tables, words, {103, 1207, 304, 405, 506, kMissed});
}

// One bottom level is old, and one is built in the frame.
SCENE(top_level_from_instances_that_a_shader_wrote) {
  need_rays(kit);
  const ThreeTriangles old(kit);
  const StateObject pipeline = plain_pipeline(kit);
  const Tables tables = plain_tables(kit, pipeline);
  const Resource instances = kit.buffer("instances", Words(32));
  const Resource words = kit.buffer("words");

  Kit::begin();
  Builder builder(kit);
  List& list = builder.list();
  const Resource fresh = builder.triangle(8);
  const Words both = words_of(instance(old.bottoms[2], 0), instance(fresh, 2));
  list.add_by_shader(instances, builder.upload(both), both.size());
  expect({"output", "instances", bytes_of(both)});
  list.barrier(instances, kUav, kRead);
  const Resource top = builder.build("top", top_level(address(instances), 2));
  expect({"input", "instances", bytes_of(both)});
  bind(list, pipeline, top, words);
  cast_and_end(kit, list, tables, words, {103, kMissed, 308, kMissed});
}

SCENE(buffer_behind_a_structure) {
  if (!need_rays(kit)) skip("this driver's builds zero the memory behind their structure");
  const Neighbours both(kit);
  Kit::begin();
  Builder builder(kit);
  builder.triangle_into(both.structure);
  builder.list().dispatch(shaders::scenes_add, both.words, 1);
  expect({"output", "words", filled(8, 4)});
  builder.run();
  kit.end();
}

// A copy writes the pointers, and the shader finds the top level through a descriptor.
SCENE(top_level_from_an_array_of_pointers) {
  need_rays(kit);
  const ThreeTriangles old(kit);
  const StateObject pipeline = plain_pipeline(kit);
  const Tables tables = plain_tables(kit, pipeline, "cast_by_table");
  const Resource instances = kit.buffer("instances", old.instances);
  const Resource apart = kit.upload(instance(old.bottoms[1], 2));
  const Resource pointers = kit.buffer("pointers");
  const Resource words = kit.buffer("words");
  const Words both =
      words_of(address(instances) + 2 * sizeof(D3D12_RAYTRACING_INSTANCE_DESC), address(apart));

  Kit::begin();
  Builder builder(kit);
  List& list = builder.list();
  list->CopyResource(pointers.get(), builder.upload(both).get());
  expect({"transfer", "pointers", bytes_of(both)});
  list.barrier(pointers, kCopyTo, kRead);
  const Resource top = builder.build(
      "top", top_level(address(pointers), 2, D3D12_ELEMENTS_LAYOUT_ARRAY_OF_POINTERS));
  expect({"input", "pointers", bytes_of(both)});
  const D3D12_SHADER_RESOURCE_VIEW_DESC view{
      .ViewDimension = D3D12_SRV_DIMENSION_RAYTRACING_ACCELERATION_STRUCTURE,
      .Shader4ComponentMapping = D3D12_DEFAULT_SHADER_4_COMPONENT_MAPPING,
      .RaytracingAccelerationStructure = {address(top)}};
  const Slot slot = kit.views.next();
  kit.device->CreateShaderResourceView(nullptr, &view, slot.cpu);
  list->SetComputeRootDescriptorTable(kSrvTable, slot.gpu);
  bind(list, pipeline, {}, words);
  cast_and_end(kit, list, tables, words, {kMissed, kMissed, 302, 403});
}

// Lavapipe 25.0 crashes or hangs in such a pipeline, and 26.2 does not. Direct3D names no driver,
// so narrow waves stand for lavapipe, and the lack of sampler feedback for the older one.
void need_linked_pipelines(const Kit& kit) {
  const auto waves = kit.features<D3D12_FEATURE_DATA_D3D12_OPTIONS1>(D3D12_FEATURE_D3D12_OPTIONS1);
  const auto has = kit.features<D3D12_FEATURE_DATA_D3D12_OPTIONS7>(D3D12_FEATURE_D3D12_OPTIONS7);
  if (waves.WaveLaneCountMax <= 16 && has.SamplerFeedbackTier < D3D12_SAMPLER_FEEDBACK_TIER_0_9) {
    skip("this software driver crashes in a ray tracing pipeline that is linked from others");
  }
}

// The identifiers come from all three objects, of which only the last is left.
SCENE(collection_and_addition) {
  need_rays(kit, D3D12_RAYTRACING_TIER_1_1);
  need_linked_pipelines(kit);
  const ThreeTriangles old(kit, 1);
  const Shader library = shaders::ray_tracing_library;
  StateObject collection = Subobjects(kit)
                               .library(library, {"on_triangle"})
                               .hit_group("triangles", "on_triangle")
                               .ray_limits()
                               .allow_additions()
                               .make(D3D12_STATE_OBJECT_TYPE_COLLECTION);
  StateObject parent = Subobjects(kit)
                           .add(D3D12_STATE_SUBOBJECT_TYPE_EXISTING_COLLECTION,
                                D3D12_EXISTING_COLLECTION_DESC{collection.get()})
                           .library(library, {"cast", "missed"})
                           .ray_limits()
                           .allow_additions()
                           .make();
  const StateObject grown = Subobjects(kit)
                                .library(library, {"on_triangle_marked"})
                                .hit_group("marked", "on_triangle_marked")
                                .ray_limits()
                                .allow_additions()
                                .add_to(parent);
  const Tables tables(kit, {{{record(parent, "cast")},
                             {record(grown, "missed")},
                             {record(collection, "triangles"), record(grown, "marked")}}});
  collection = {};
  parent = {};
  const Resource words = kit.buffer("words");

  Kit::begin();
  List& list = kit.list();
  bind(list, grown, old.top, words);
  cast_and_end(kit, list, tables, words, {101, 5202, kMissed, 403});
}

// Only the hit groups' records name "source", "first mark" and "second mark".
void cast_with_local_arguments(Kit& kit, const StateObject& pipeline) {
  Builder builder(kit);
  const Resource bottom = builder.triangle(2);
  const Resource top = builder.top(words_of(instance(bottom, 0), instance(bottom, 2, 1)));
  builder.run();
  const Resource words = kit.buffer("words", Words(3));
  const Resource source = kit.buffer("source", {10, 0, 0, 0, 20});
  const Resource first = kit.buffer("first mark");
  const Resource second = kit.buffer("second mark");
  const auto hit = [&](uint32_t constant, uint64_t offset, const Resource& marks, uint32_t slot) {
    kit.words_uav(kit.views.at(slot), marks);
    return record(pipeline, "triangles",
                  words_of(constant, 0, address(source) + offset, kit.views.at(slot).gpu));
  };
  const Tables tables(kit, {{{record(pipeline, "cast")},
                             {record(pipeline, "missed", {7})},
                             {hit(1, 0, first, 5), hit(2, 16, second, 40)},
                             {record(pipeline, "scale", {3})}}});

  Kit::begin();
  List& list = kit.list();
  bind(list, pipeline, top, words);
  cast_and_end(kit, list, tables, words, {33, 21, 66});
  expect({"output", "first mark", bytes_of({102, 0, 0, 0})});
  expect({"output", "second mark", bytes_of({302, 0, 0, 0})});
  require_same(kit.read(first, kCommon), bytes_of({102, 0, 0, 0}));
  require_same(kit.read(second, kCommon), bytes_of({302, 0, 0, 0}));
}

SCENE(local_arguments_by_association) {
  need_rays(kit);
  cast_with_local_arguments(
      kit, Subobjects(kit)
               .library(shaders::ray_locals_library)
               .hit_group("triangles", "on_triangle")
               .local_signature({kLocalConstant}, {"missed", "scale"})
               .local_signature({kLocalConstant, kLocalSource, kLocalUavTable}, {"triangles"})
               .ray_limits()
               .make());
}

SCENE(local_arguments_from_the_library) {
  need_rays(kit);
  cast_with_local_arguments(kit, Subobjects(kit).library(shaders::ray_subobjects_library).make());
}

SCENE(root_signature_from_a_library) {
  need_rays(kit);
  const D3D12_SHADER_BYTECODE library = bytecode(shaders::ray_subobjects_library);
  Com<ID3D12RootSignature> signature;
  ok(kit.device->CreateRootSignature(0, library.pShaderBytecode, library.BytecodeLength,
                                     signature.iid(), signature.out()));
  const D3D12_COMPUTE_PIPELINE_STATE_DESC desc{signature.get(), bytecode(shaders::scenes_add)};
  Com<ID3D12PipelineState> pipeline;
  ok(kit.device->CreateComputePipelineState(&desc, pipeline.iid(), pipeline.out()));
  const Resource words = kit.buffer("words");
  Kit::begin();
  List& list = kit.list();
  list->SetComputeRootSignature(signature.get());
  list->SetPipelineState(pipeline.get());
  list->SetComputeRootUnorderedAccessView(0, address(words));
  list->SetComputeRoot32BitConstant(1, 6, 0);
  list->Dispatch(1, 1, 1);
  kit.run(list);
  kit.end();
  expect({"output", "words", filled(6, 4)});
}

SCENE(inline_ray_query) {
  need_rays(kit, D3D12_RAYTRACING_TIER_1_1);
  const ThreeTriangles old(kit);
  const Resource words = kit.buffer("words");
  Kit::begin();
  List& list = kit.list();
  list->SetComputeRootShaderResourceView(kSource, address(old.top));
  list.dispatch(shaders::ray_query_look, words);
  kit.run(list);
  kit.end();
  const Bytes results = bytes_of({101, 202, kMissed, 403});
  expect({"output", "words", results});
  require_same(kit.read(words, kCommon), results);
}

SCENE(indirect_rays) {
  need_rays(kit, D3D12_RAYTRACING_TIER_1_1);
  const ThreeTriangles old(kit);
  const StateObject pipeline = plain_pipeline(kit);
  const Tables tables = plain_tables(kit, pipeline);
  Words three_rays = words_of(tables.rays(3));
  three_rays.back() = 0;  // The structure's padding.
  const Resource records = kit.buffer("records", three_rays);
  const Resource words = kit.buffer("words");
  const auto signature = kit.command_signature({{D3D12_INDIRECT_ARGUMENT_TYPE_DISPATCH_RAYS}},
                                               sizeof(D3D12_DISPATCH_RAYS_DESC));
  Kit::begin();
  List& list = kit.list();
  bind(list, pipeline, old.top, words);
  list->ExecuteIndirect(signature.get(), 1, records.get(), 0, nullptr, 0);
  kit.run(list);
  kit.end();
  const Bytes results = bytes_of({101, 202, kMissed, 0});
  expect({"input", "records", bytes_of(three_rays)});
  expect({"output", "words", results});
  require_same(kit.read(words, kCommon), results);
}

}  // namespace
}  // namespace scenes
