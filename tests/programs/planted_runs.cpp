// Frames for the shader debugger, and faults that only running a shader shows. An odd seed takes
// the shaders as DXIL, and a seed from 2 on leaves the faults out.
#include <array>
#include <bit>
#include <functional>

#include "kit.h"
#include "shaders/assorted.h"
#include "shaders/runs.h"
#include "shaders/runs6.h"
#include "shaders/shade.h"
#include "shaders/shade6.h"

#define RUN_SHADER(name) \
  (seed() % 2 != 0 ? Shader(shaders::runs6_##name) : Shader(shaders::runs_##name))

namespace scenes {
namespace {

void need_the_seeds_model(const Kit& kit) {
  if (seed() % 2 != 0) kit.need_shader_model(D3D_SHADER_MODEL_6_0);
}

bool has_faults() { return seed() < 2; }

// "first" is made from an upload, "second" from that, and two blended draws paint with its copy.
SCENE(chain_of_causes) {
  need_the_seeds_model(kit);
  constexpr DXGI_FORMAT kFloats = DXGI_FORMAT_R32G32B32A32_FLOAT;
  const Resource given = kit.upload({10, 20, 30, 40});
  set_name(given.get(), "given");
  const Resource first = kit.buffer("first"), second = kit.buffer("second"),
                 copy = kit.buffer("copy");
  const Resource image =
      kit.texture("image", texture_desc(D3D12_RESOURCE_FLAG_ALLOW_RENDER_TARGET, kFloats), kTarget);
  auto desc = kit.graphics_desc(
      seed() % 2 != 0 ? Shader(shaders::shade6_ps) : Shader(shaders::shade_ps), kFloats);
  if (seed() % 2 != 0) desc.VS = bytecode(shaders::shade6_vs);
  desc.BlendState.RenderTarget[0] = {.BlendEnable = TRUE,
                                     .SrcBlend = D3D12_BLEND_ONE,
                                     .DestBlend = D3D12_BLEND_ONE,
                                     .BlendOp = D3D12_BLEND_OP_ADD,
                                     .SrcBlendAlpha = D3D12_BLEND_ONE,
                                     .DestBlendAlpha = D3D12_BLEND_ONE,
                                     .BlendOpAlpha = D3D12_BLEND_OP_ADD,
                                     .RenderTargetWriteMask = D3D12_COLOR_WRITE_ENABLE_ALL};

  Kit::begin();
  List& list = kit.list();
  list->SetComputeRootShaderResourceView(kSource, address(given));
  list.dispatch(RUN_SHADER(squares), first, 100);
  list.barrier(first, kUav, kRead);
  list->SetComputeRootShaderResourceView(kSource, address(first));
  list.dispatch(RUN_SHADER(sum_up), second);
  list.barrier(second, kUav, kCopyFrom);
  list->CopyBufferRegion(copy.get(), 0, second.get(), 8, 8);
  list->CopyBufferRegion(copy.get(), 8, second.get(), 0, 8);
  list.barrier(copy, kCopyTo, kPixelRead);
  const Target target{image, kit.rtv(image)};
  const std::array colour{0.0F, 0.0F, 8.0F, 0.0F};
  list->ClearRenderTargetView(target.view, colour.data(), 0, nullptr);
  list.bind(target);
  list->SetGraphicsRootShaderResourceView(kSource, address(copy));
  list.draw(kit.pipeline(desc), std::bit_cast<uint32_t>(0.25F));
  list.draw(kit.pipeline(desc), std::bit_cast<uint32_t>(2.0F));
  kit.run(list);
  kit.end();
  require_same(kit.read(first, kCommon), bytes_of({10, 120, 231, 345}));
  require_same(kit.read(second, kCommon), bytes_of({130, 351, 576, 355}));
}

SCENE(faults_of_threads) {
  need_the_seeds_model(kit);
  const uint32_t wrong = has_faults();
  const Slot table = kit.views.at(kit.views.used);
  const Resource spilled = kit.buffer("spilled", Words(8));
  for (int each = 0; each < 2; ++each) kit.words_uav(kit.views.next(), spilled);
  std::vector<Resource> all;
  for (const char* name : {"spill_group", "collide", "neighbour", "forget", "direction", "twice"})
    all.push_back(kit.buffer(name));

  Kit::begin();
  List& list = kit.list();
  list->SetComputeRootDescriptorTable(kUavTable, table.gpu);
  list.dispatch(RUN_SHADER(spill), {}, wrong);
  const std::array shaders{RUN_SHADER(spill_group), RUN_SHADER(collide), RUN_SHADER(neighbour),
                           RUN_SHADER(forget), RUN_SHADER(direction)};
  for (size_t each = 0; each < shaders.size(); ++each)
    list.dispatch(shaders[each], all[each], wrong);
  // The second reads what the first writes.
  list->SetComputeRootUnorderedAccessView(kWords, address(all.back()));
  list->SetComputeRoot32BitConstant(kArguments, 0, 0);
  list->SetPipelineState(kit.compute(RUN_SHADER(collide)));
  list->Dispatch(1, 1, 1);
  if (!wrong) list.uav_barrier();
  const Slot any = kit.views.next();
  kit.words_uav(any, all.back());
  list->SetComputeRootDescriptorTable(kAnyTable, any.gpu);
  list.dispatch(RUN_SHADER(pick), all.front());
  kit.run(list);
  kit.end();
}

SCENE(assorted_operations) {
  kit.need_shader_model(D3D_SHADER_MODEL_6_6);
  const Resource given = kit.upload({10, 20, 30, 40}), results = kit.buffer("results", Words(48));
  Kit::begin();
  List& list = kit.list();
  list->SetComputeRootShaderResourceView(kSource, address(given));
  list.dispatch(shaders::assorted_cs, results);
  kit.run(list);
  kit.end();
}

// The next four are for snapshots, since running them may crash or hang a driver. Thread 2 takes
// slot 1 of the table.
void pick_a_slot(Kit& kit, const std::function<void(Slot)>& fill) {
  need_the_seeds_model(kit);
  const Resource good = kit.buffer("good"), picked = kit.buffer("picked");
  const Slot table = kit.views.next();
  kit.words_uav(table, good);
  fill(kit.views.next());
  List& list = kit.list();
  list->SetComputeRootDescriptorTable(kAnyTable, table.gpu);
  list.dispatch(RUN_SHADER(pick), picked, has_faults());
  kit.run(list);
}

SCENE(picks_an_unwritten_slot) {
  pick_a_slot(kit, [](Slot) {});
}

SCENE(picks_a_dead_slot) {
  pick_a_slot(kit, [&](Slot slot) {
    kit.words_uav(
        slot,
        kit.make("dead", buffer_desc(16, D3D12_RESOURCE_FLAG_ALLOW_UNORDERED_ACCESS), kCommon));
  });
}

SCENE(picks_a_slot_of_constants) {
  const Resource constants = kit.upload(Words(64));
  const D3D12_CONSTANT_BUFFER_VIEW_DESC desc{address(constants), 256};
  pick_a_slot(kit, [&](Slot slot) { kit.device->CreateConstantBufferView(&desc, slot.cpu); });
}

SCENE(chases_a_list) {
  need_the_seeds_model(kit);
  const Resource next = kit.upload({0, 0, 3, has_faults() ? 2U : 1U});
  const Resource steps = kit.buffer("steps");
  List& list = kit.list();
  list->SetComputeRootShaderResourceView(kSource, address(next));
  list.dispatch(RUN_SHADER(chase), steps);
  kit.submit({&list});
  leave(0);  // The GPU never finishes.
}

}  // namespace
}  // namespace scenes
