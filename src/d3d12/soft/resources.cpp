#include "d3d12/soft/resources.h"

#include "base/error.h"
#include "d3d12/interpret/feedback.h"
#include "d3d12/interpret/subresources.h"

namespace fp::soft {

std::string why_not_kept(const ResourceInfo& info) {
  if (is_feedback_map(info.desc)) return "the CPU lacks sampler feedback";
  return info.reserved ? "the CPU lacks reserved resources" : "";
}

redo::Subresource described(Objects& objects, const HeapSizes& heap_sizes, ObjectId resource,
                            uint32_t subresource) {
  const TrackedResource* found = objects.resource(resource);
  if (!found) unknowable("resource {} is not alive then", resource);
  const ResourceInfo& info = found->info;
  const D3D12_RESOURCE_DESC& desc = info.desc;
  redo::Subresource whole{.is_buffer = is_buffer(desc),
                          .is_depth = (desc.Flags & D3D12_RESOURCE_FLAG_ALLOW_DEPTH_STENCIL) != 0,
                          .has_stencil = has_stencil(desc.Format),
                          .lack = why_not_kept(info)};
  if (subresource >= subresource_count(desc)) {
    if (!whole.lack.empty()) return whole;
    bad_input("the capture is damaged: it names bytes outside resource {}", resource);
  }
  whole.shape = shape_of(desc, whole_subresource(resource, desc, subresource));
  if (!whole.is_buffer) {
    whole.layout = plane_layout(desc.Format, place_of(desc, subresource).plane);
  } else if (info.heap != ObjectId::None) {
    whole.heap = info.heap;
    whole.heap_offset = info.heap_offset;
    whole.heap_size = heap_sizes(info.heap);
  }
  return whole;
}

}  // namespace fp::soft
