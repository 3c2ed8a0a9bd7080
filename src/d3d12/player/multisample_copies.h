// One submission's copies of multisampled textures, which go through twins and shaders.
#pragma once

#include <deque>
#include <optional>

#include "d3d12/player/multisample_pipelines.h"
#include "d3d12/player/multisample_twin.h"
#include "d3d12/player/staging_arena.h"

namespace fp {

// All that can fail is done before anything is recorded.
class MultisampleCopies {
 public:
  MultisampleCopies(const Gpu& gpu, CopyQuirks quirks, SamplePipelines& pipelines,
                    ShaderViewPool& views, D3D12_COMMAND_LIST_TYPE queue_type)
      : gpu_(gpu), quirks_(quirks), pipelines_(pipelines), views_(views), queue_type_(queue_type) {}

  struct Subject {
    ID3D12Resource* texture;
    D3D12_RESOURCE_DESC desc;
    Region region;
  };

  StagedRows read(ID3D12GraphicsCommandList* list, const Subject& subject, StagingArena& readback);
  void write(ID3D12GraphicsCommandList* list, const Subject& subject, ByteView bytes,
             StagingArena& upload);

  ID3D12CommandList* close_prologue() { return prologue_.close(); }
  ID3D12CommandList* close_epilogue() { return epilogue_.close(); }

 private:
  // A list that exists only once it is needed.
  class SideList {
   public:
    ID3D12GraphicsCommandList* open(const Gpu& gpu, D3D12_COMMAND_LIST_TYPE type);
    ID3D12CommandList* close();

   private:
    std::optional<OwnList> own_;
    bool closed_ = false;
  };

  // The twin of a subresource whose planes the runtime can only copy together.
  struct PlanePair {
    Twin* twin = nullptr;
    uint32_t drawn_planes = 0;  // A bit for each.
  };

  struct Depth24Search {
    Twin* found;  // Receives the depths as integers.
    ID3D12PipelineState* estimate;
    ID3D12PipelineState* confirm;
  };

  Twin& make_twin(const Subject& subject, const TwinFormat& format);
  Twin& twin_to_draw(ID3D12GraphicsCommandList* prologue, const Subject& subject,
                     const TwinFormat& format);
  std::array<D3D12_TEXTURE_COPY_LOCATION, 2> locations(const Subject& subject,
                                                       const Twin& twin) const;
  void copy_to_twin(ID3D12GraphicsCommandList* list, const Subject& subject,
                    const Twin& twin) const;
  void copy_from_twin(ID3D12GraphicsCommandList* list, const Subject& subject,
                      const Twin& twin) const;
  Depth24Search prepare_depth24_search(const Subject& subject, Twin& depth,
                                       const TwinFormat& format);
  void search_depth24(ID3D12GraphicsCommandList* list, const Subject& subject, Twin& depth,
                      const Depth24Search& search);

  Gpu gpu_;
  CopyQuirks quirks_;
  SamplePipelines& pipelines_;
  ShaderViewPool& views_;
  D3D12_COMMAND_LIST_TYPE queue_type_;
  std::deque<Twin> twins_;
  std::vector<Owned<ID3D12Resource>> packed_buffers_;
  std::map<std::pair<ID3D12Resource*, uint32_t>, PlanePair> plane_pairs_;
  SideList prologue_;
  SideList epilogue_;
};

}  // namespace fp
