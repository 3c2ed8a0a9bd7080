#include "state_objects.h"

namespace scenes {

Subobjects::Subobjects(const Kit& kit) : kit_(kit) {
  all_.reserve(32);  // An association points into it.
  add(D3D12_STATE_SUBOBJECT_TYPE_GLOBAL_ROOT_SIGNATURE,
      D3D12_GLOBAL_ROOT_SIGNATURE{kit.root_signature.get()});
}

Subobjects& Subobjects::library(Shader code, const Names& exports) {
  auto& descs = *keep(std::vector<D3D12_EXPORT_DESC>());
  for (const std::string& name : exports) descs.push_back({wide(name)});
  return add(
      D3D12_STATE_SUBOBJECT_TYPE_DXIL_LIBRARY,
      D3D12_DXIL_LIBRARY_DESC{bytecode(code), static_cast<UINT>(descs.size()), descs.data()});
}

Subobjects& Subobjects::hit_group(const char* name, const char* closest, const char* intersection) {
  return add(
      D3D12_STATE_SUBOBJECT_TYPE_HIT_GROUP,
      D3D12_HIT_GROUP_DESC{
          wide(name),
          intersection ? D3D12_HIT_GROUP_TYPE_PROCEDURAL_PRIMITIVE : D3D12_HIT_GROUP_TYPE_TRIANGLES,
          nullptr, wide(closest), intersection ? wide(intersection) : nullptr});
}

Subobjects& Subobjects::ray_limits() {
  add(D3D12_STATE_SUBOBJECT_TYPE_RAYTRACING_SHADER_CONFIG, D3D12_RAYTRACING_SHADER_CONFIG{4, 8});
  return add(D3D12_STATE_SUBOBJECT_TYPE_RAYTRACING_PIPELINE_CONFIG,
             D3D12_RAYTRACING_PIPELINE_CONFIG{1});
}

Subobjects& Subobjects::allow_additions() {
  return add(D3D12_STATE_SUBOBJECT_TYPE_STATE_OBJECT_CONFIG,
             D3D12_STATE_OBJECT_CONFIG{D3D12_STATE_OBJECT_FLAG_ALLOW_STATE_OBJECT_ADDITIONS});
}

Subobjects& Subobjects::local_signature(const std::vector<D3D12_ROOT_PARAMETER>& parameters,
                                        const Names& exports) {
  const Bytes bytes = serialize(parameters, D3D12_ROOT_SIGNATURE_FLAG_LOCAL_ROOT_SIGNATURE);
  add(D3D12_STATE_SUBOBJECT_TYPE_LOCAL_ROOT_SIGNATURE,
      D3D12_LOCAL_ROOT_SIGNATURE{keep(kit_.make_root_signature(bytes))->get()});
  if (exports.empty()) return *this;
  auto& names = *keep(std::vector<const WCHAR*>());
  for (const std::string& name : exports) names.push_back(wide(name));
  return add(D3D12_STATE_SUBOBJECT_TYPE_SUBOBJECT_TO_EXPORTS_ASSOCIATION,
             D3D12_SUBOBJECT_TO_EXPORTS_ASSOCIATION{&all_.back(), static_cast<UINT>(names.size()),
                                                    names.data()});
}

StateObject Subobjects::make(D3D12_STATE_OBJECT_TYPE type) const {
  const D3D12_STATE_OBJECT_DESC desc{type, static_cast<UINT>(all_.size()), all_.data()};
  StateObject made;
  ok(kit_.newer<ID3D12Device5>()->CreateStateObject(&desc, made.iid(), made.out()));
  return made;
}

StateObject Subobjects::add_to(const StateObject& parent) const {
  const D3D12_STATE_OBJECT_DESC desc{D3D12_STATE_OBJECT_TYPE_RAYTRACING_PIPELINE,
                                     static_cast<UINT>(all_.size()), all_.data()};
  StateObject made;
  ok(kit_.newer<ID3D12Device7>()->AddToStateObject(&desc, parent.get(), made.iid(), made.out()));
  return made;
}

}  // namespace scenes
