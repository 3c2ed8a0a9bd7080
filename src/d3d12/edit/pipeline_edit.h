// Changes the call that made a pipeline, whether it took a description or a stream.
#pragma once

#include <deque>

#include "d3d12/api/subobjects.h"
#include "d3d12/edit/rule.h"
#include "d3d12/stored/step_source.h"

namespace fp::edit {

class PipelineEdit : private api::Translator {
 public:
  PipelineEdit(ByteView call, StepSource& shaders);

  bool mixes_dxbc_and_dxil();
  bool has_shader(Stage stage);
  std::vector<DXGI_FORMAT> targets();

  void set_root_signature(ObjectId signature);
  // The bytes must outlive this.
  void set_shader(Stage stage, ByteView bytecode);
  void set_state(const FixedState& state);
  // What a pixel shader writes reaches the targets as it is.
  void write_plainly();

  Bytes encoded() const;

 private:
  using Type = D3D12_PIPELINE_STATE_SUBOBJECT_TYPE;

  ByteView shader(Hash hash) override;

  // Null if there is none. A description's members stand in for the parts of a stream.
  template <class T>
  T* find(Type type);
  template <class T>
  T& find_or_add(Type type, const T& initial);
  D3D12_BLEND_DESC& blend();

  StepSource& source_;
  api::Arena arena_;
  std::deque<Bytes> shaders_;
  api::Call call_;
  std::vector<api::StreamSubobject> parts_;
};

}  // namespace fp::edit
