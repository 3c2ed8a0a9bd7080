// Changes the call that made a pipeline, whether it took a description or a stream.
#pragma once

#include <deque>
#include <functional>

#include "d3d12/api/call.h"
#include "d3d12/api/subobjects.h"
#include "d3d12/interpret/list_state.h"
#include "d3d12/rewrite/hlsl_compiler.h"
#include "d3d12/shader/shader_info.h"
#include "rules/rule.h"

namespace fp::edit {

class PipelineEdit : private api::Translator {
 public:
  PipelineEdit(ByteView call, std::function<Bytes(Hash)> shader);
  template <class Source>
    requires requires(Source& source) { source.shader(Hash{}); }
  PipelineEdit(ByteView call, Source& source)
      : PipelineEdit(call, [&source](Hash hash) { return source.shader(hash); }) {}

  bool mixes_dxbc_and_dxil();
  Dialect dialect();
  // Empty if it has none.
  ByteView bytecode(Stage stage);
  bool has_shader(Stage stage) { return !bytecode(stage).empty(); }
  std::vector<DXGI_FORMAT> targets();
  DXGI_FORMAT depth_format();
  D3D12_RASTERIZER_DESC2 rasterizer();
  D3D12_INPUT_LAYOUT_DESC input_layout();
  D3D12_VIEW_INSTANCING_DESC view_instancing();
  uint32_t samples();
  // With no depth target, its tests are off.
  D3D12_DEPTH_STENCIL_DESC2 tests() {
    return depth_format() == DXGI_FORMAT_UNKNOWN ? D3D12_DEPTH_STENCIL_DESC2{} : given_tests();
  }
  D3D12_DEPTH_STENCIL_DESC2 given_tests();

  void set_root_signature(ObjectId signature);
  // The bytes must outlive this.
  void set_shader(Stage stage, ByteView bytecode);
  void set_state(const FixedState& state);
  // What a pixel shader writes reaches the targets as it is.
  void write_plainly();
  void set_targets(std::span<const DXGI_FORMAT> colours, DXGI_FORMAT depth);
  void set_tests(const D3D12_DEPTH_STENCIL_DESC2& tests);
  void scale_depth_bias(int factor);

  D3D12_BLEND_DESC& blend();
  UINT& sample_mask();
  D3D12_PRIMITIVE_TOPOLOGY_TYPE& topology_type();
  D3D12_INDEX_BUFFER_STRIP_CUT_VALUE& strip_cut();
  // What it points to must outlive this.
  D3D12_STREAM_OUTPUT_DESC& stream_output();

  Bytes encoded();

 private:
  using Type = D3D12_PIPELINE_STATE_SUBOBJECT_TYPE;

  ByteView shader(Hash hash) override;

  // Null if there is none. A description's members stand in for the parts of a stream.
  template <class T>
  T* find(Type type) {
    const auto found = std::ranges::find(parts_, type, &api::StreamSubobject::Type);
    // The arena holds it, and is this object's own.
    return found == parts_.end() ? nullptr : static_cast<T*>(const_cast<void*>(found->pDesc));
  }

  template <class T>
  T& find_or_add(Type type, const T& initial) {
    if (T* found = find<T>(type)) return *found;
    T* added = std::pmr::polymorphic_allocator<>(&arena_).new_object<T>(initial);
    parts_.insert(parts_.begin(), {type, added});
    return *added;
  }

  // Each shows the part in whichever of its forms the pipeline has.
  void with_rasterizer(auto use);
  void with_depth_stencil(auto use);

  std::function<Bytes(Hash)> source_;
  api::Arena arena_;
  std::deque<Bytes> shaders_;
  api::Call call_;
  std::vector<api::StreamSubobject> parts_;
};

}  // namespace fp::edit
