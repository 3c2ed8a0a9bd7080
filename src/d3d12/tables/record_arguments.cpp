#include "d3d12/tables/record_arguments.h"

#include <utility>

#include "d3d12/interpret/bindings.h"
#include "d3d12/shader/reflection.h"
#include "format/texel_format.h"

namespace fp {

void RecordArguments::add(const D3D12_INDIRECT_ARGUMENT_DESC& argument, ByteView bytes,
                          uint32_t command) {
  const auto address = value_in<uint64_t>(bytes);
  switch (argument.Type) {
    case D3D12_INDIRECT_ARGUMENT_TYPE_CONSTANT:
      return add_constants(argument.Constant.RootParameterIndex,
                           argument.Constant.DestOffsetIn32BitValues, bytes);
    case D3D12_INDIRECT_ARGUMENT_TYPE_INCREMENTING_CONSTANT:
      return add_constants(argument.IncrementingConstant.RootParameterIndex,
                           argument.IncrementingConstant.DestOffsetIn32BitValues,
                           view_bytes(&command, sizeof command));
    case D3D12_INDIRECT_ARGUMENT_TYPE_CONSTANT_BUFFER_VIEW:
      return add_root_view(D3D12_DESCRIPTOR_RANGE_TYPE_CBV,
                           argument.ConstantBufferView.RootParameterIndex, address);
    case D3D12_INDIRECT_ARGUMENT_TYPE_SHADER_RESOURCE_VIEW:
      return add_root_view(D3D12_DESCRIPTOR_RANGE_TYPE_SRV,
                           argument.ShaderResourceView.RootParameterIndex, address);
    case D3D12_INDIRECT_ARGUMENT_TYPE_UNORDERED_ACCESS_VIEW:
      return add_root_view(D3D12_DESCRIPTOR_RANGE_TYPE_UAV,
                           argument.UnorderedAccessView.RootParameterIndex, address);
    case D3D12_INDIRECT_ARGUMENT_TYPE_VERTEX_BUFFER_VIEW: {
      const auto view = value_in<D3D12_VERTEX_BUFFER_VIEW>(bytes);
      open("vertex_buffer");
      number("slot", argument.VertexBuffer.Slot);
      place(address);
      number("size", view.SizeInBytes);
      number("stride", view.StrideInBytes);
      return json_.close('}');
    }
    case D3D12_INDIRECT_ARGUMENT_TYPE_INDEX_BUFFER_VIEW: {
      const auto view = value_in<D3D12_INDEX_BUFFER_VIEW>(bytes);
      open("index_buffer");
      place(address);
      number("size", view.SizeInBytes);
      json_.key("format").string(format_name(view.Format));
      return json_.close('}');
    }
    default: return;
  }
}

void RecordArguments::add(const RootSignature& signature, ByteView bytes, const ListState& state) {
  uint64_t at = 0;
  for (uint32_t index = 0; index < signature.parameters.size(); ++index) {
    const RootParameter& parameter = signature.parameters[index];
    const bool constants = parameter.type == D3D12_ROOT_PARAMETER_TYPE_32BIT_CONSTANTS;
    const uint64_t size =
        constants ? uint64_t{parameter.constant_count} * sizeof(uint32_t) : sizeof(uint64_t);
    if (!constants) at = align_up(at, size);
    if (at + size > bytes.size()) return;
    const ByteView value = bytes.subspan(at, size);
    at += size;
    const auto type =
        parameter.ranges.empty() ? D3D12_DESCRIPTOR_RANGE_TYPE_SRV : parameter.ranges[0].type;
    if (constants) {
      add_constants(index, 0, value);
    } else if (parameter.type == D3D12_ROOT_PARAMETER_TYPE_DESCRIPTOR_TABLE) {
      add_table(index, type == D3D12_DESCRIPTOR_RANGE_TYPE_SAMPLER, value_in<uint64_t>(value),
                state);
    } else {
      add_root_view(type, index, value_in<uint64_t>(value));
    }
  }
}

std::string RecordArguments::take() {
  json_.close(']');
  return json_.take();
}

void RecordArguments::open(std::string_view kind) {
  json_.open('{');
  json_.key("kind").string(kind);
}

void RecordArguments::number(const char* key, std::optional<uint64_t> value) {
  json_.key(key).literal(value ? std::to_string(*value) : "null");
}

void RecordArguments::place(uint64_t address) {
  const std::optional<BufferPlace> found = objects_.locate(address);
  number("resource", found ? std::optional(std::to_underlying(found->buffer)) : std::nullopt);
  number("start", found ? std::optional(found->offset) : std::nullopt);
}

void RecordArguments::add_constants(uint32_t parameter, uint32_t first, ByteView words) {
  open("constants");
  number("parameter", parameter);
  number("first", first);
  json_.key("words").open('[');
  for (ByteReader in(words); !in.done();) json_.literal(std::to_string(in.get<uint32_t>()));
  json_.close(']');
  json_.close('}');
}

void RecordArguments::add_root_view(D3D12_DESCRIPTOR_RANGE_TYPE type, uint32_t parameter,
                                    uint64_t address) {
  open(binding_kind(type));
  number("parameter", parameter);
  place(address);
  json_.close('}');
}

void RecordArguments::add_table(uint32_t parameter, bool samplers, uint64_t handle,
                                const ListState& state) {
  const DescriptorHeapInfo* heap = bound_heap(state, samplers, objects_);
  open("table");
  number("parameter", parameter);
  number("descriptor", heap ? heap->index_of(handle) : std::nullopt);
  json_.close('}');
}

}  // namespace fp
