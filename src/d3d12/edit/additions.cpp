#include "d3d12/edit/additions.h"

#include "base/error.h"
#include "d3d12/plan/copies.h"

namespace fp::edit {
namespace {

constexpr uint64_t kLargestBuffer = 128 * kMiB;
// Far above the addresses that drivers give.
constexpr uint64_t kFirstAddress = uint64_t{1} << 62;

}  // namespace

uint64_t AddedBuffer::append(ByteView bytes) {
  if (id() == ObjectId::None) {
    resource_.info.id = additions_.new_object();
    resource_.info.address = kFirstAddress + std::to_underlying(id()) * kLargestBuffer;
  }
  const uint64_t offset = bytes_.size();
  if (offset + bytes.size() > kLargestBuffer) {
    bad_input("one submission would need more than {} MiB for '{}'; select fewer events",
              kLargestBuffer / kMiB, name_);
  }
  bytes_.insert(bytes_.end(), bytes.begin(), bytes.end());
  bytes_.resize(align_up(bytes_.size(), D3D12_CONSTANT_BUFFER_DATA_PLACEMENT_ALIGNMENT));
  return offset;
}

void AddedBuffer::create(ObjectId device) {
  resource_.info.device = device;
  resource_.info.desc = {.Dimension = D3D12_RESOURCE_DIMENSION_BUFFER,
                         .Width = bytes_.size(),
                         .Height = 1,
                         .DepthOrArraySize = 1,
                         .MipLevels = 1,
                         .SampleDesc = {1, 0},
                         .Layout = D3D12_TEXTURE_LAYOUT_ROW_MAJOR,
                         .Flags = D3D12_RESOURCE_FLAG_ALLOW_UNORDERED_ACCESS};
  resource_.state.subresources.resize(1);
  const Copy initial = copy(CopyKind::Initial);
  additions_.contents[initial.id] = bytes_;
  additions_.steps.push_back(
      step_of(steps::Resource{resource_.info, resource_.state.subresources}));
  additions_.steps.push_back(step_of(steps::Name{id(), name_}));
  additions_.steps.push_back(step_of(steps::Contents{{.copies = {initial}}}));
}

Copy AddedBuffer::copy(CopyKind kind) {
  Copy whole = copy_from(resource_, {id(), 0, 0, bytes_.size()}, resource_.state,
                         D3D12_COMMAND_LIST_TYPE_DIRECT)
                   .value();
  whole.id = additions_.new_number();
  whole.kind = kind;
  return whole;
}

}  // namespace fp::edit
