#include "d3d12/api/subobjects.h"

#include <algorithm>

#include "d3d12/api/walks.h"

namespace fp::api {
namespace {

// Where a subobject's payload lies, counted from its type.
struct Placement {
  size_t offset = sizeof(D3D12_PIPELINE_STATE_SUBOBJECT_TYPE);
  size_t size = 0;  // 0 for an unknown type.

  size_t stride() const { return align_up(offset + size, alignof(void*)); }
};

Placement placement(const StreamSubobject& subobject) {
  Placement result;
  with_payload_type(subobject.Type, [&]<class T>() {
    // NOLINTNEXTLINE(bugprone-sizeof-expression): one payload is a pointer.
    result = {align_up(result.offset, alignof(T)), sizeof(T)};
  });
  return result;
}

}  // namespace

bool take_subobject(D3D12_PIPELINE_STATE_STREAM_DESC& rest, StreamSubobject& subobject) {
  auto* const start = static_cast<uint8_t*>(rest.pPipelineStateSubobjectStream);
  if (!start || rest.SizeInBytes < sizeof subobject.Type) return false;
  std::memcpy(&subobject.Type, start, sizeof subobject.Type);
  const Placement payload = placement(subobject);
  if (payload.offset + payload.size > rest.SizeInBytes) return false;

  const bool known = payload.size != 0;
  subobject.pDesc = known ? start + payload.offset : nullptr;
  const size_t taken = known ? std::min(payload.stride(), rest.SizeInBytes) : rest.SizeInBytes;
  rest = {rest.SizeInBytes - taken, start + taken};
  return true;
}

std::vector<StreamSubobject> split_stream(D3D12_PIPELINE_STATE_STREAM_DESC stream) {
  std::vector<StreamSubobject> subobjects;
  for (StreamSubobject next{}; take_subobject(stream, next);) subobjects.push_back(next);
  return subobjects;
}

size_t stream_size(std::span<const StreamSubobject> subobjects) {
  size_t size = 0;
  for (const StreamSubobject& subobject : subobjects) size += placement(subobject).stride();
  return size;
}

void join_stream(std::span<const StreamSubobject> subobjects, void* stream) {
  auto* next = static_cast<uint8_t*>(stream);
  for (const StreamSubobject& subobject : subobjects) {
    const Placement payload = placement(subobject);
    std::memcpy(next, &subobject.Type, sizeof subobject.Type);
    if (subobject.pDesc) std::memcpy(next + payload.offset, subobject.pDesc, payload.size);
    next += payload.stride();
  }
}

uint32_t subobject_index(const D3D12_STATE_OBJECT_DESC& desc,
                         const D3D12_STATE_SUBOBJECT* subobject) {
  if (!subobject) return desc.NumSubobjects;
  const uintptr_t offset =
      reinterpret_cast<uintptr_t>(subobject) - reinterpret_cast<uintptr_t>(desc.pSubobjects);
  if (offset / sizeof *subobject < desc.NumSubobjects) return offset / sizeof *subobject;

  const std::span all(desc.pSubobjects, desc.NumSubobjects);
  const auto found = std::ranges::find_if(all, [&](const D3D12_STATE_SUBOBJECT& other) {
    return number(other.Type) == number(subobject->Type) && other.pDesc == subobject->pDesc;
  });
  return static_cast<uint32_t>(found - all.begin());
}

}  // namespace fp::api
