#include "d3d12/shader/dxil_bindings.h"

#include <directx/d3d12shader.h>

#include <algorithm>

#include "base/error.h"
#include "d3d12/shader/program_fields.h"

namespace fp {
namespace {

enum class ValidationType : uint32_t {
  Sampler = 1,
  Cbv,
  TypedSrv,
  RawSrv,
  StructuredSrv,
  TypedUav,
  RawUav,
  StructuredUav,
  UavWithCounter
};

D3D12_DESCRIPTOR_RANGE_TYPE range_type(ValidationType type) {
  using enum ValidationType;
  switch (type) {
    case Sampler: return D3D12_DESCRIPTOR_RANGE_TYPE_SAMPLER;
    case Cbv: return D3D12_DESCRIPTOR_RANGE_TYPE_CBV;
    case TypedSrv:
    case RawSrv:
    case StructuredSrv: return D3D12_DESCRIPTOR_RANGE_TYPE_SRV;
    case TypedUav:
    case RawUav:
    case StructuredUav:
    case UavWithCounter: return D3D12_DESCRIPTOR_RANGE_TYPE_UAV;
  }
  bad_input("{} is not a known type of resource", static_cast<uint32_t>(type));
}

ShaderBinding read_range(ByteReader& record, D3D12_DESCRIPTOR_RANGE_TYPE type) {
  const auto space = record.get<uint32_t>();
  const auto first = record.get<uint32_t>();
  return {.type = type,
          .space = space,
          .first = first,
          .count = registers_between(first, record.get<uint32_t>()),
          .written = type == D3D12_DESCRIPTOR_RANGE_TYPE_UAV,
          .counted = false};
}

ShaderBinding read_validation_record(ByteReader record) {
  const auto type = record.get<ValidationType>();
  ShaderBinding binding = read_range(record, range_type(type));
  binding.counted = type == ValidationType::UavWithCounter;
  return binding;
}

ShaderBinding read_library_record(ByteReader record) {
  constexpr uint32_t kHasCounter = 0x2;
  const auto type = record.get<uint32_t>();
  if (type > D3D12_DESCRIPTOR_RANGE_TYPE_SAMPLER) {
    bad_input("{} is not a known class of resource", type);
  }
  record.take(2 * sizeof(uint32_t));  // Its dimension and id.
  ShaderBinding binding = read_range(record, static_cast<D3D12_DESCRIPTOR_RANGE_TYPE>(type));
  record.take(sizeof(uint32_t));  // Its name.
  binding.counted = (record.get<uint32_t>() & kHasCounter) != 0;
  return binding;
}

// A table states the size of its records, which grows from one compiler version to the next.
std::vector<ShaderBinding> read_table(ByteReader table, ShaderBinding (*read_record)(ByteReader)) {
  std::vector<ShaderBinding> bindings;
  const auto count = table.get<uint32_t>();
  const uint32_t stride = count > 0 ? table.get<uint32_t>() : 0;
  while (bindings.size() < count) bindings.push_back(read_record(ByteReader(table.take(stride))));
  return bindings;
}

std::vector<ShaderBinding> read_validation_bindings(ByteView psv0) {
  ByteReader reader(psv0);
  reader.take(reader.get<uint32_t>());  // Facts of the stage, such as its thread counts.
  return read_table(reader, read_validation_record);
}

std::vector<ShaderBinding> read_library_bindings(ByteView rdat) {
  constexpr uint32_t kResourceTable = 3;
  ByteReader header(rdat);
  header.take(sizeof(uint32_t));  // Its version.
  for (auto count = header.get<uint32_t>(); count > 0; --count) {
    ByteReader section = reader_at(rdat, header.get<uint32_t>());
    if (section.get<uint32_t>() == kResourceTable) {
      return read_table(ByteReader(section.take(section.get<uint32_t>())), read_library_record);
    }
  }
  return {};
}

}  // namespace

std::vector<ShaderBinding> listed_bindings(const Container& container) {
  if (const auto part = container.part("PSV0")) return read_validation_bindings(*part);
  if (const auto part = container.part("RDAT")) return read_library_bindings(*part);
  bad_input("it has no PSV0 or RDAT part to list its bindings");
}

}  // namespace fp
