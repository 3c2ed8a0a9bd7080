// Builds the state objects of ray tracing pipelines and work graphs.
#pragma once

#include <memory>

#include "kit.h"

namespace scenes {

using Names = std::vector<std::string>;
using StateObject = Com<ID3D12StateObject>;

class Subobjects {
 public:
  // Starts with the kit's root signature as the global one.
  explicit Subobjects(const Kit& kit);

  template <class Desc>
  Subobjects& add(D3D12_STATE_SUBOBJECT_TYPE type, const Desc& desc) {
    all_.push_back({type, keep(desc)});
    return *this;
  }
  // With no names, it exports everything.
  Subobjects& library(Shader code, const Names& exports = {});
  Subobjects& hit_group(const char* name, const char* closest, const char* intersection = nullptr);
  // The sizes and the depth that rays.hlsli needs.
  Subobjects& ray_limits();
  Subobjects& allow_additions();
  // With no names, it is for every shader.
  Subobjects& local_signature(const std::vector<D3D12_ROOT_PARAMETER>& parameters,
                              const Names& exports = {});

  StateObject make(
      D3D12_STATE_OBJECT_TYPE type = D3D12_STATE_OBJECT_TYPE_RAYTRACING_PIPELINE) const;
  StateObject add_to(const StateObject& parent) const;

 private:
  template <class T>
  T* keep(T value) {
    const auto kept = std::make_shared<T>(std::move(value));
    kept_.push_back(kept);
    return kept.get();
  }

  const Kit& kit_;
  std::vector<D3D12_STATE_SUBOBJECT> all_;
  std::vector<std::shared_ptr<void>> kept_;
};

// Local root parameters, all for register 0 of space 2.
constexpr D3D12_ROOT_PARAMETER kLocalConstant{
    .ParameterType = D3D12_ROOT_PARAMETER_TYPE_32BIT_CONSTANTS, .Constants = {0, 2, 1}};
constexpr D3D12_ROOT_PARAMETER kLocalSource{.ParameterType = D3D12_ROOT_PARAMETER_TYPE_SRV,
                                            .Descriptor = {0, 2}};
inline constexpr D3D12_DESCRIPTOR_RANGE kLocalUavRange{D3D12_DESCRIPTOR_RANGE_TYPE_UAV, 1, 0, 2};
constexpr D3D12_ROOT_PARAMETER kLocalUavTable{
    .ParameterType = D3D12_ROOT_PARAMETER_TYPE_DESCRIPTOR_TABLE,
    .DescriptorTable = {1, &kLocalUavRange}};

}  // namespace scenes
