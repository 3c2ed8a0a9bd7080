// What rules make of one pipeline, in a replay or in the running program.
#pragma once

#include "d3d12/interpret/reach.h"
#include "d3d12/rewrite/pipeline_edit.h"
#include "d3d12/rewrite/root_signature_edit.h"
#include "d3d12/rewrite/rule_shaders.h"

namespace fp::edit {

// Its methods throw an Error for bad input.
struct PipelineDraft {
  // For `state`, `solid` and `replace`. False if it finds nothing to change.
  bool apply(const Edit& edit);
  // Once all are applied. `name` is the pipeline's, for errors.
  void finish(std::string_view name);
  // Gives its parameter in the extended root signature.
  uint32_t add(const AddedView& view);
  void replace(const Rule& rule, Stage stage, const std::variant<Bytes, HlslSource>& shader);

  PipelineEdit pipeline;
  const PipelineInfo& original;
  const RootSignature& signature;
  std::function<const Bytes&(const HlslSource&, const Dialect&)> compile;
  std::map<Hash, Bytes>& brought;  // Gets the bytes of each new shader.
  // Why a new shader may not use what the pipeline's own do not, as a clause about that.
  std::string_view unreached;

  std::map<Stage, std::shared_ptr<const PipelineShader>> shaders;  // It puts the new ones here.
  std::map<Stage, ThreadWindow> printing;
  std::vector<AddedView> views;
  bool changed = false;
  bool order_dependent = false;  // A shader that it brings.
  std::optional<ThreadWindow> prints;
  uint32_t print_parameter = 0;  // The window's, which the records' follows.
};

// What feeds one binding of a stage.
std::vector<Reach> feeds_of(Stage stage, const ShaderBinding& binding,
                            const RootSignature& signature);

// These two take the encoded call that made the original, and give one that makes its variant.
Bytes extended_signature_call(ByteView original, std::span<const AddedView> views);
// Empty unless it changes root arguments, and so belongs to a root signature.
std::optional<Bytes> command_signature_call(ByteView original, ObjectId root_signature);

}  // namespace fp::edit
