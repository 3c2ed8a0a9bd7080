// The walks that the IDL cannot describe. Include this to have all walks, generated ones too.
#pragma once

#include <vector>

#include "d3d12/api/subobjects.h"
#include "d3d12/api/walks.h"

namespace fp::api {

template <class V>
void walk_members(V& v, Descriptor& s) {
  walk(v, "kind", s.kind, Index{static_cast<uint32_t>(DescriptorKind::Feedback) + 1});
  if (s.kind == DescriptorKind::Unwritten) return;
  walk(v, "resource", s.resource);
  walk(v, "second", s.second);
  walk(v, "has_desc", s.has_desc);
  if (!s.has_desc) return;
  switch (s.kind) {
    case DescriptorKind::Cbv: return walk(v, "desc", s.cbv);
    case DescriptorKind::Srv: return walk(v, "desc", s.srv);
    case DescriptorKind::Uav: return walk(v, "desc", s.uav);
    case DescriptorKind::Rtv: return walk(v, "desc", s.rtv);
    case DescriptorKind::Dsv: return walk(v, "desc", s.dsv);
    case DescriptorKind::Sampler: return walk(v, "desc", s.sampler);
    case DescriptorKind::Unwritten:
    case DescriptorKind::Feedback: return;
  }
}

template <class V>
void walk_members(V& v, View& s) {
  walk(v, "handle", s.handle);
  walk(v, "descriptor", s.descriptor);
}

template <class V, class Subobject>
  requires std::same_as<Subobject, StreamSubobject> ||
           std::same_as<Subobject, D3D12_STATE_SUBOBJECT>
void walk_members(V& v, Subobject& s) {
  walk(v, "Type", s.Type);
  with_payload_type(s.Type, [&]<class T>() { walk_as<T>(v, "pDesc", s.pDesc, one(kRequired)); });
}

template <class V>
void walk_members(V& v, D3D12_PIPELINE_STATE_STREAM_DESC& s) {
  const std::vector<StreamSubobject> found = split_stream(s);
  auto count = static_cast<uint32_t>(found.size());
  const StreamSubobject* subobjects = count != 0 ? found.data() : nullptr;
  walk(v, "NumSubobjects", count);
  walk(v, "pSubobjects", subobjects, many(count, kRequired));
  if constexpr (V::kFills) {
    s.SizeInBytes = stream_size({subobjects, count});
    s.pPipelineStateSubobjectStream = v.allocate(s.SizeInBytes);
    join_stream({subobjects, count}, s.pPipelineStateSubobjectStream);
  }
}

template <class V>
void walk_members(V& v, D3D12_STATE_OBJECT_DESC& s) {
  v.state_object = &s;
  walk(v, "Type", s.Type);
  walk(v, "NumSubobjects", s.NumSubobjects);
  walk(v, "pSubobjects", s.pSubobjects, many(s.NumSubobjects, kRequired));
}

// The shape of a pointer to another subobject of the same state object, which is kept as an index.
struct Sibling {};

template <class V>
void walk(V& v, Name name, const D3D12_STATE_SUBOBJECT*& sibling, Sibling) {
  uint32_t index = subobject_index(*v.state_object, sibling);
  walk(v, name, index, Index{v.state_object->NumSubobjects});
  if constexpr (V::kFills) sibling = v.state_object->pSubobjects + index;
}

template <class V>
void walk_members(V& v, D3D12_SUBOBJECT_TO_EXPORTS_ASSOCIATION& s) {
  walk(v, "pSubobjectToAssociate", s.pSubobjectToAssociate, Sibling{});
  walk(v, "NumExports", s.NumExports);
  walk(v, "pExports", s.pExports, many(s.NumExports, kRequired));
}

template <class V>
void walk_members(V& v, D3D12_GENERIC_PROGRAM_DESC& s) {
  walk(v, "ProgramName", s.ProgramName);
  walk(v, "NumExports", s.NumExports);
  walk(v, "NumSubobjects", s.NumSubobjects);
  walk(v, "pExports", s.pExports, many(s.NumExports, kRequired));
  walk(v, "ppSubobjects", s.ppSubobjects, many(s.NumSubobjects, kOptional, Sibling{}));
}

// The program's inputs lie at a stride of its choice. They are kept without the gaps.
template <class V>
void walk_members(V& v, D3D12_MULTI_NODE_CPU_INPUT& s) {
  std::vector<D3D12_NODE_CPU_INPUT> gathered(s.pNodeInputs ? s.NumNodeInputs : 0);
  const auto* const bytes = reinterpret_cast<const uint8_t*>(s.pNodeInputs);
  for (size_t i = 0; i < gathered.size(); ++i) {
    std::memcpy(&gathered[i], bytes + i * s.NodeInputStrideInBytes, sizeof gathered[i]);
  }
  const D3D12_NODE_CPU_INPUT* inputs = gathered.empty() ? nullptr : gathered.data();
  walk(v, "NumNodeInputs", s.NumNodeInputs);
  walk(v, "pNodeInputs", inputs, many(s.NumNodeInputs, kRequired));
  if constexpr (V::kFills) {
    s.pNodeInputs = inputs;
    s.NodeInputStrideInBytes = sizeof *inputs;
  }
}

}  // namespace fp::api
