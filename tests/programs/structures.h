// Builds the acceleration structures of the ray tracing scenes. rays.hlsli says what a cell is.
#pragma once

#include "kit.h"

namespace scenes {

using BuildInputs = D3D12_BUILD_RAYTRACING_ACCELERATION_STRUCTURE_INPUTS;
using BuildFlags = D3D12_RAYTRACING_ACCELERATION_STRUCTURE_BUILD_FLAGS;

// The vertices of a triangle in cell 0.
Words triangle_at(float depth);
D3D12_RAYTRACING_GEOMETRY_DESC triangles_in(const Resource& vertices, uint32_t count = 3);
// An instance of `bottom` in `cell`, whose id is `cell` + 1.
Words instance(const Resource& bottom, uint32_t cell, uint32_t hit_group = 0);

BuildInputs bottom_level(const D3D12_RAYTRACING_GEOMETRY_DESC& geometry, BuildFlags flags = {});
BuildInputs top_level(uint64_t instances, uint32_t count,
                      D3D12_ELEMENTS_LAYOUT layout = D3D12_ELEMENTS_LAYOUT_ARRAY);

// A structure of one triangle, with a buffer behind it in the same heap.
struct Neighbours {
  explicit Neighbours(Kit& kit);

  Com<ID3D12Heap> heap;
  Resource structure;
  Resource words;  // Four sevens.
};

// A probe. vkd3d-proton lets a structure reach to the end of its allocation, all of which lavapipe
// 25.0 zeroes in a build. Where that is so, each later structure gets an allocation of its own.
bool builds_zero_what_follows(Kit& kit);

// Each call is followed by a barrier. Its scratch memory and uploads last as long as it does.
class Builder {
 public:
  explicit Builder(Kit& kit) : kit_(kit), list_(kit.list()) {}

  List& list() const { return list_; }
  const Resource& upload(const Words& words);
  Resource build(const std::string& name, const BuildInputs& inputs);
  void update(const Resource& structure, BuildInputs inputs);
  Resource copy(const std::string& name, const Resource& from, uint64_t size,
                D3D12_RAYTRACING_ACCELERATION_STRUCTURE_COPY_MODE mode);
  Resource triangle(float depth, BuildFlags flags = {});
  void triangle_into(const Resource& structure);
  Resource top(const Words& instances);
  void run() const { kit_.run(list_); }

 private:
  D3D12_RAYTRACING_ACCELERATION_STRUCTURE_PREBUILD_INFO sizes(const BuildInputs& inputs) const;
  Resource room(const std::string& name, uint64_t size) const;
  void record(const Resource& structure, const BuildInputs& inputs, uint64_t source);

  Kit& kit_;
  List& list_;
  std::deque<Resource> kept_;
};

}  // namespace scenes
