#include "d3d12/replay/replayed_structures.h"

#include <algorithm>

#include "d3d12/api/calls.h"
#include "d3d12/replay/translated_blocks.h"

namespace fp {
namespace {

using api::list::BuildRaytracingAccelerationStructure;

// Leads the addresses of a build's inputs to where their bytes were uploaded.
class UploadedInputs : public api::Translator {
 public:
  UploadedInputs(const std::vector<Block>& pieces, const TranslatedBlocks& uploaded)
      : pieces_(pieces), uploaded_(uploaded) {}

  uint64_t address(uint64_t address) override {
    for (uint32_t i = 0; i < pieces_.size(); ++i) {
      const uint64_t offset = address - pieces_[i].address;
      if (offset < pieces_[i].bytes.size()) return uploaded_.address_of(i) + offset;
    }
    return 0;
  }

 private:
  const std::vector<Block>& pieces_;
  const TranslatedBlocks& uploaded_;
};

BuildDesc decoded(ByteView call, api::Arena& arena, api::Translator& translator) {
  ByteReader in(call);
  const auto* build = api::decode(in, arena, translator).as<BuildRaytracingAccelerationStructure>();
  if (!build) bad_input("the capture is damaged: an acceleration structure has no build");
  return *build->pDesc;
}

}  // namespace

void wait_for_writes(ID3D12GraphicsCommandList* list) {
  const D3D12_RESOURCE_BARRIER all{D3D12_RESOURCE_BARRIER_TYPE_UAV};
  list->ResourceBarrier(1, &all);
}

void ReplayedStructures::build(const steps::Structure& record, StepSource& source) {
  objects_.use_device(record.device);
  if (record.addresses.size() != record.plan.copies.size())
    bad_input("the capture is damaged: an acceleration structure's inputs have no addresses");
  std::vector<Block> pieces;
  for (const Copy& copy : record.plan.copies) {
    std::optional<Bytes> bytes = source.contents(copy.id);
    if (!bytes) return;  // The capture has a gap for it.
    pieces.push_back({record.addresses[pieces.size()], std::move(*bytes)});
  }
  api::Arena arena;
  api::Translator untranslated;
  const BuildDesc captured = decoded(record.build, arena, untranslated);
  if (captured.Inputs.Type == D3D12_RAYTRACING_ACCELERATION_STRUCTURE_TYPE_TOP_LEVEL) {
    auto instances = read_instances(captured.Inputs, [&](uint64_t address, uint64_t) {
      const auto piece = std::ranges::find(pieces, address, &Block::address);
      return piece == pieces.end() ? std::unexpected("they are missing")
                                   : std::expected<Bytes, std::string>(piece->bytes);
    });
    if (!instances) bad_input("the capture is damaged: instances: {}", instances.error());
    pieces = std::move(instances->blocks);
  }

  const uint64_t address = captured.DestAccelerationStructureData;
  reserve(address, measure(captured));
  const TranslatedBlocks uploaded(gpu_, pieces, objects_, {});
  UploadedInputs inputs(pieces, uploaded);
  BuildDesc desc{objects_.structure(address), decoded(record.build, arena, inputs).Inputs, 0,
                 scratch()};
  run_now_([&](ID3D12GraphicsCommandList* list) {
    needed<ID3D12GraphicsCommandList4>(list)->BuildRaytracingAccelerationStructure(&desc, 0,
                                                                                   nullptr);
  });
}

void ReplayedStructures::make_room(const steps::Submission& submission) {
  const Plan& plan = submission.plan;
  if (plan.addressed.empty()) return;
  std::map<uint64_t, uint64_t> sizes;  // By captured address.
  const auto need = [&](uint64_t address, uint64_t size) {
    sizes[address] = std::max(sizes[address], size);
  };
  interpret(tapes_of(submission), no_objects(), [&](const Action& action) {
    if (plan.is_left_out(action.number)) return;
    if (action.build) need(action.build->DestAccelerationStructureData, measure(*action.build));
    if (const auto& copy = action.structure_copy) {
      const uint64_t built = sizes.contains(copy->from) ? sizes[copy->from] : 0;
      need(copy->to, std::max(built, objects_.structure_size(copy->from)));
    }
  });
  for (const auto& [address, size] : sizes) reserve(address, size);
}

// Also grows the scratch memory.
uint64_t ReplayedStructures::measure(const BuildDesc& desc) {
  D3D12_RAYTRACING_ACCELERATION_STRUCTURE_PREBUILD_INFO sizes{};
  auto inputs = desc.Inputs;
  inputs.Flags &= ~D3D12_RAYTRACING_ACCELERATION_STRUCTURE_BUILD_FLAG_PERFORM_UPDATE;
  needed<ID3D12Device5>(gpu_.device())
      ->GetRaytracingAccelerationStructurePrebuildInfo(&inputs, &sizes);
  if (sizes.ResultDataMaxSizeInBytes == 0)
    runtime_failed("this runtime cannot build one of the frame's acceleration structures");
  const uint64_t scratch =
      std::max<uint64_t>({sizes.ScratchDataSizeInBytes, sizes.UpdateScratchDataSizeInBytes, kMiB});
  if (scratch > scratch_size_) {
    scratch_ = gpu_.make_buffer(D3D12_HEAP_TYPE_DEFAULT, scratch,
                                D3D12_RESOURCE_FLAG_ALLOW_UNORDERED_ACCESS);
    scratch_size_ = scratch;
  }
  return sizes.ResultDataMaxSizeInBytes;
}

void ReplayedStructures::reserve(uint64_t captured, uint64_t size) {
  if (size <= objects_.structure_size(captured)) return;
  const uint64_t before = objects_.structure(captured);
  objects_.give_structure_memory(captured, size);
  if (before == 0) return;
  // What lay there may still be traced before it is replaced.
  run_now_([&](ID3D12GraphicsCommandList* list) {
    needed<ID3D12GraphicsCommandList4>(list)->CopyRaytracingAccelerationStructure(
        objects_.structure(captured), before,
        D3D12_RAYTRACING_ACCELERATION_STRUCTURE_COPY_MODE_CLONE);
  });
}

}  // namespace fp
