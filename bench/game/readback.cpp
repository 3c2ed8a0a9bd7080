#include "game/readback.h"

#include "base/bytes.h"
#include "shape/stopwatch.h"

namespace fp::bench {
namespace {

constexpr uint64_t kBufferBytes = 256 * kMiB;

struct Destination {
  ID3D12Resource* source;
  D3D12_RESOURCE_DESC desc;
  size_t buffer;
  uint64_t offset;
};

void copy(ID3D12Device* device, ID3D12GraphicsCommandList* list, const Destination& to,
          ID3D12Resource* buffer) {
  if (to.desc.Dimension == D3D12_RESOURCE_DIMENSION_BUFFER)
    return list->CopyBufferRegion(buffer, to.offset, to.source, 0, to.desc.Width);
  const Footprints layout(device, to.desc, to.offset);
  for (uint32_t mip = 0; mip < layout.count; ++mip) {
    const auto place = in_buffer(buffer, layout.places[mip]), from = in_texture(to.source, mip);
    list->CopyTextureRegion(&place, 0, 0, 0, &from, nullptr);
  }
}

}  // namespace

ReadbackSeconds time_readback(Gpu& gpu, const Assets& assets) {
  std::vector<Destination> destinations;
  std::vector<uint64_t> sizes{0};
  const auto add = [&](ID3D12Resource* source) {
    D3D12_RESOURCE_DESC desc;
    source->GetDesc(&desc);
    const uint64_t size = Footprints(gpu.device(), desc, 0).size;
    if (sizes.back() + size > kBufferBytes) sizes.push_back(0);
    destinations.push_back({source, desc, sizes.size() - 1, sizes.back()});
    sizes.back() += size;
  };
  for (const Com<ID3D12Resource>& texture : assets.textures) add(texture.get());
  for (const Mesh& mesh : assets.meshes) add(mesh.buffer.get());
  const List list = gpu.make_closed_list();

  Stopwatch watch;
  std::vector<Com<ID3D12Resource>> buffers;
  for (const uint64_t size : sizes) {
    buffers.push_back(gpu.make_committed(D3D12_HEAP_TYPE_READBACK, describe_buffer(size),
                                         D3D12_RESOURCE_STATE_COPY_DEST));
  }
  const double allocating = watch.lap();

  ID3D12GraphicsCommandList* const calls = list.open();
  for (const Com<ID3D12Resource>& texture : assets.textures)
    transition(calls, texture.get(), kShaderRead, D3D12_RESOURCE_STATE_COPY_SOURCE);
  for (const Destination& to : destinations)
    copy(gpu.device(), calls, to, buffers[to.buffer].get());
  for (const Com<ID3D12Resource>& texture : assets.textures)
    transition(calls, texture.get(), D3D12_RESOURCE_STATE_COPY_SOURCE, kShaderRead);
  gpu.run(list);
  return {allocating, watch.lap()};
}

}  // namespace fp::bench
