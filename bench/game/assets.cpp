#include "game/assets.h"

#include <utility>

#include "base/text.h"
#include "shape/contents.h"

namespace fp::bench {
namespace {

D3D12_RESOURCE_DESC describe_asset(const TextureSize& size) {
  constexpr DXGI_FORMAT kFormats[] = {DXGI_FORMAT_BC1_UNORM, DXGI_FORMAT_BC3_UNORM,
                                      DXGI_FORMAT_R8G8B8A8_UNORM};
  D3D12_RESOURCE_DESC desc =
      describe_texture(kFormats[std::to_underlying(size.texels)], size.width, size.height);
  desc.MipLevels = size.mips;
  return desc;
}

class Loader {
 public:
  Loader(Gpu& gpu, Assets& assets, uint64_t staging_bytes)
      : gpu_(gpu),
        assets_(assets),
        staging_bytes_(staging_bytes),
        staging_(gpu.make_upload_buffer(staging_bytes)),
        mapped_(map(staging_.get())),
        list_(gpu.make_closed_list()) {
    list_.open();
  }

  uint64_t add_texture(uint32_t index, const TextureSize& size) {
    const D3D12_RESOURCE_DESC desc = describe_asset(size);
    const Footprints layout(gpu_.device(), desc, stage(Footprints(gpu_.device(), desc, 0).size));
    const Com<ID3D12Resource> texture = place(textures_, desc, D3D12_RESOURCE_STATE_COPY_DEST);
    Random random(index);
    uint64_t bytes = 0;
    for (uint32_t mip = 0; mip < layout.count; ++mip) {
      const D3D12_PLACED_SUBRESOURCE_FOOTPRINT& at = layout.places[mip];
      for (uint64_t row = 0; row < layout.rows[mip]; ++row) {
        fill_texels(size.texels,
                    staged<uint64_t>(at.Offset + row * at.Footprint.RowPitch,
                                     layout.row_bytes[mip] / sizeof(uint64_t)),
                    random);
      }
      const auto to = in_texture(texture.get(), mip), from = in_buffer(staging_.get(), at);
      list_.calls->CopyTextureRegion(&to, 0, 0, 0, &from, nullptr);
      bytes += layout.rows[mip] * layout.row_bytes[mip];
    }
    transition(list_.calls.get(), texture.get(), D3D12_RESOURCE_STATE_COPY_DEST, kShaderRead);
    name(texture.get(), text("Texture {}", assets_.textures.size()));
    gpu_.device()->CreateShaderResourceView(texture.get(), nullptr,
                                            assets_.views.cpu(assets_.textures.size()));
    assets_.textures.push_back(texture);
    return bytes;
  }

  uint64_t add_mesh(uint32_t index, const MeshSize& mesh) {
    const UINT vertex_bytes = mesh.vertex_bytes(), index_bytes = mesh.index_bytes();
    const uint64_t size = vertex_bytes + index_bytes;
    const uint64_t start = stage(round_up(size, D3D12_TEXTURE_DATA_PLACEMENT_ALIGNMENT));
    Random random(index);
    fill_vertices(staged<Vertex>(start, mesh.vertices), random);
    fill_indices(staged<uint32_t>(start + vertex_bytes, mesh.indices), mesh.vertices, random);

    const Com<ID3D12Resource> buffer =
        place(buffers_, describe_buffer(size), D3D12_RESOURCE_STATE_COMMON);
    list_.calls->CopyBufferRegion(buffer.get(), 0, staging_.get(), start, size);
    name(buffer.get(), text("Mesh {}", assets_.meshes.size()));
    const D3D12_GPU_VIRTUAL_ADDRESS address = buffer->GetGPUVirtualAddress();
    assets_.meshes.push_back({buffer,
                              {address, vertex_bytes, sizeof(Vertex)},
                              {address + vertex_bytes, index_bytes, DXGI_FORMAT_R32_UINT}});
    return size;
  }

  void finish() { gpu_.run(list_); }

 private:
  struct OpenHeap {
    D3D12_HEAP_FLAGS flags;
    ID3D12Heap* heap = nullptr;
    uint64_t used = 0;
  };

  static void name(ID3D12Resource* resource, const std::string& ascii) {
    resource->SetName(std::basic_string<WCHAR>(ascii.begin(), ascii.end()).c_str());
  }

  template <class T>
  std::span<T> staged(uint64_t offset, uint64_t count) const {
    return {reinterpret_cast<T*>(mapped_ + offset), count};
  }

  uint64_t stage(uint64_t size) {
    if (staged_ + size > staging_bytes_) {
      finish();
      list_.open();
      staged_ = 0;
    }
    return std::exchange(staged_, staged_ + size);
  }

  D3D12_RESOURCE_ALLOCATION_INFO allocation(D3D12_RESOURCE_DESC& desc) const {
    D3D12_RESOURCE_ALLOCATION_INFO needs;
    if (desc.Dimension != D3D12_RESOURCE_DIMENSION_BUFFER) {
      desc.Alignment = D3D12_SMALL_RESOURCE_PLACEMENT_ALIGNMENT;
      gpu_.device()->GetResourceAllocationInfo(&needs, 0, 1, &desc);
      if (needs.Alignment == desc.Alignment && needs.SizeInBytes != UINT64_MAX) return needs;
      desc.Alignment = 0;
    }
    gpu_.device()->GetResourceAllocationInfo(&needs, 0, 1, &desc);
    return needs;
  }

  Com<ID3D12Resource> place(OpenHeap& open, D3D12_RESOURCE_DESC desc, D3D12_RESOURCE_STATES state) {
    const D3D12_RESOURCE_ALLOCATION_INFO needs = allocation(desc);
    uint64_t offset = round_up(open.used, needs.Alignment);
    if (!open.heap || offset + needs.SizeInBytes > kHeapBytes) {
      const D3D12_HEAP_DESC heap{kHeapBytes, {D3D12_HEAP_TYPE_DEFAULT}, 0, open.flags};
      Com<ID3D12Heap>& made = assets_.heaps.emplace_back();
      check(gpu_.device()->CreateHeap(&heap, made.iid(), made.out()), "making a heap");
      open.heap = made.get();
      offset = 0;
    }
    open.used = offset + needs.SizeInBytes;
    Com<ID3D12Resource> made;
    check(gpu_.device()->CreatePlacedResource(open.heap, offset, &desc, state, nullptr, made.iid(),
                                              made.out()),
          "making a placed resource");
    return made;
  }

  Gpu& gpu_;
  Assets& assets_;
  uint64_t staging_bytes_;
  Com<ID3D12Resource> staging_;
  uint8_t* mapped_;
  uint64_t staged_ = 0;
  List list_;
  OpenHeap textures_{D3D12_HEAP_FLAG_ALLOW_ONLY_NON_RT_DS_TEXTURES};
  OpenHeap buffers_{D3D12_HEAP_FLAG_ALLOW_ONLY_BUFFERS};
};

}  // namespace

Footprints::Footprints(ID3D12Device* device, const D3D12_RESOURCE_DESC& desc, uint64_t start)
    : count(desc.MipLevels) {
  device->GetCopyableFootprints(&desc, 0, count, start, places, rows, row_bytes, nullptr);
  const D3D12_PLACED_SUBRESOURCE_FOOTPRINT& last = places[count - 1];
  size = round_up(last.Offset - start + uint64_t{last.Footprint.RowPitch} * rows[count - 1],
                  D3D12_TEXTURE_DATA_PLACEMENT_ALIGNMENT);
}

D3D12_TEXTURE_COPY_LOCATION in_texture(ID3D12Resource* texture, uint32_t mip) {
  return {.pResource = texture,
          .Type = D3D12_TEXTURE_COPY_TYPE_SUBRESOURCE_INDEX,
          .SubresourceIndex = mip};
}

D3D12_TEXTURE_COPY_LOCATION in_buffer(ID3D12Resource* buffer,
                                      const D3D12_PLACED_SUBRESOURCE_FOOTPRINT& place) {
  return {.pResource = buffer,
          .Type = D3D12_TEXTURE_COPY_TYPE_PLACED_FOOTPRINT,
          .PlacedFootprint = place};
}

Assets load_assets(Gpu& gpu, const Options& options) {
  Assets assets{
      .views = gpu.make_descriptors({D3D12_DESCRIPTOR_HEAP_TYPE_CBV_SRV_UAV, options.resources})};
  Loader loader(gpu, assets, staging_bytes(options));
  assets.bytes = make_assets(options, {.texture = std::bind_front(&Loader::add_texture, &loader),
                                       .mesh = std::bind_front(&Loader::add_mesh, &loader)});
  loader.finish();
  return assets;
}

}  // namespace fp::bench
