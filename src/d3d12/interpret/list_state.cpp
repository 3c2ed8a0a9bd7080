#include "d3d12/interpret/list_state.h"

namespace fp {

const RootArgument* RootState::find(uint32_t parameter, uint32_t word) const {
  const std::pair place(parameter, word);
  const auto found = std::ranges::lower_bound(arguments, place, {}, &RootArgument::place);
  return found != arguments.end() && found->place() == place ? &*found : nullptr;
}

void RootState::set(const RootArgument& argument) {
  if (argument.parameter >= D3D12_MAX_ROOT_COST || argument.word >= D3D12_MAX_ROOT_COST) return;
  const auto next = std::ranges::lower_bound(arguments, argument.place(), {}, &RootArgument::place);
  if (next != arguments.end() && next->place() == argument.place()) {
    *next = argument;
  } else {
    arguments.insert(next, argument);
  }
}

void RootState::unset(uint32_t parameter, uint32_t first_word, uint32_t words) {
  std::erase_if(arguments, [&](const RootArgument& each) {
    return each.parameter == parameter && each.word >= first_word && each.word - first_word < words;
  });
}

ObjectId ListState::pipeline_id(Objects& objects) const {
  const BoundPipeline& bound = pipeline.value;
  if (bound.program) return objects.program_owner(*bound.program);
  return bound.state_object == ObjectId::None ? bound.plain : bound.state_object;
}

void ListState::apply(const CommandSignatureInfo& signature, ByteView record) {
  RootState& root = signature.draws ? graphics : compute;
  for (const D3D12_INDIRECT_ARGUMENT_DESC& each : signature.arguments) {
    if (each.Type == D3D12_INDIRECT_ARGUMENT_TYPE_VERTEX_BUFFER_VIEW) {
      if (const uint32_t slot = each.VertexBuffer.Slot; slot < vertices.size()) {
        vertices[slot] = {value_in<D3D12_VERTEX_BUFFER_VIEW>(record)};
        vertex_slots = std::max(vertex_slots, slot + 1);
      }
    } else if (each.Type == D3D12_INDIRECT_ARGUMENT_TYPE_INDEX_BUFFER_VIEW) {
      indices = {value_in<D3D12_INDEX_BUFFER_VIEW>(record)};
    } else if (each.Type == D3D12_INDIRECT_ARGUMENT_TYPE_CONSTANT) {
      const auto [parameter, first, count] = each.Constant;
      root.unset(parameter, first, count);
    } else if (each.Type == D3D12_INDIRECT_ARGUMENT_TYPE_INCREMENTING_CONSTANT) {
      const auto [parameter, word] = each.IncrementingConstant;
      root.unset(parameter, word);
    } else if (const auto type = root_view_type(each)) {
      const uint32_t parameter = each.ConstantBufferView.RootParameterIndex;
      record.empty() ? root.unset(parameter)
                     : root.set({parameter, 0, *type, value_in<uint64_t>(record)});
    }
    record = record.subspan(std::min<uint64_t>(bytes_of(each), record.size()));
  }
}

}  // namespace fp
