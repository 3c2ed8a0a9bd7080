#include "d3d12/shader/root_signature.h"

#include "base/error.h"
#include "d3d12/shader/container.h"
#include "d3d12/shader/library.h"
#include "d3d12/shader/shader_info.h"

namespace fp {
namespace {

// Tables may overlap in the input, so its size alone does not bound the result's.
constexpr uint64_t kMaxRanges = D3D12_MAX_SHADER_VISIBLE_DESCRIPTOR_HEAP_SIZE_TIER_2;

// The enumeration cannot hold flags that are newer than the headers.
constexpr uint32_t kKnownFlags = 2U * D3D12_ROOT_SIGNATURE_FLAG_SAMPLER_HEAP_DIRECTLY_INDEXED - 1;

template <class Enum>
Enum read_enum(ByteReader& reader, Enum last, std::string_view what) {
  const auto value = reader.get<uint32_t>();
  if (value > static_cast<uint32_t>(last)) bad_input("{} is not a known {}", value, what);
  return static_cast<Enum>(value);
}

// Root constants and root descriptors both begin with their register.
RootRange read_register(ByteReader& reader, D3D12_DESCRIPTOR_RANGE_TYPE type) {
  RootRange range{.type = type};
  range.first = reader.get<uint32_t>();
  range.space = reader.get<uint32_t>();
  return range;
}

class Parser {
 public:
  explicit Parser(ByteView part) : part_(part) {}

  RootSignature read() {
    ByteReader header(part_);
    version_ = header.get<uint32_t>();
    if (version_ < D3D_ROOT_SIGNATURE_VERSION_1_0 || version_ > D3D_ROOT_SIGNATURE_VERSION_1_2) {
      bad_input("its version number is {}, which is none of 1.0 to 1.2", version_);
    }
    const auto count = header.get<uint32_t>();
    const auto offset = header.get<uint32_t>();
    const auto samplers = header.get<uint32_t>();
    const auto samplers_at = header.get<uint32_t>();
    RootSignature signature;
    signature.flags = static_cast<D3D12_ROOT_SIGNATURE_FLAGS>(header.get<uint32_t>() & kKnownFlags);
    ByteReader parameters = reader_at(part_, offset);
    for (uint32_t i = 0; i < count; ++i) signature.parameters.push_back(read_parameter(parameters));
    ByteReader rest = reader_at(part_, samplers > 0 ? samplers_at : 0);
    for (uint32_t i = 0; i < samplers; ++i) signature.samplers.push_back(read_sampler(rest));
    return signature;
  }

 private:
  StaticSampler read_sampler(ByteReader& reader) const {
    StaticSampler sampler;
    D3D12_SAMPLER_DESC2& desc = sampler.desc;
    // Up to its border, it is laid out as any sampler is.
    constexpr size_t kBeforeBorder = offsetof(D3D12_SAMPLER_DESC2, FloatBorderColor);
    std::memcpy(&desc, reader.take(kBeforeBorder).data(), kBeforeBorder);
    const auto border =
        read_enum(reader, D3D12_STATIC_BORDER_COLOR_OPAQUE_WHITE_UINT, "border colour");
    desc.MinLOD = reader.get<float>();
    desc.MaxLOD = reader.get<float>();
    sampler.slot = reader.get<uint32_t>();
    sampler.space = reader.get<uint32_t>();
    sampler.visibility = read_enum(reader, D3D12_SHADER_VISIBILITY_MESH, "shader visibility");
    if (version_ >= D3D_ROOT_SIGNATURE_VERSION_1_2) desc.Flags = reader.get<D3D12_SAMPLER_FLAGS>();

    const bool whole = border >= D3D12_STATIC_BORDER_COLOR_OPAQUE_BLACK_UINT;
    const bool white = border == D3D12_STATIC_BORDER_COLOR_OPAQUE_WHITE ||
                       border == D3D12_STATIC_BORDER_COLOR_OPAQUE_WHITE_UINT;
    const uint32_t one = whole ? 1 : std::bit_cast<uint32_t>(1.0F);
    if (whole) desc.Flags |= D3D12_SAMPLER_FLAG_UINT_BORDER_COLOR;
    std::ranges::fill(desc.UintBorderColor, white ? one : 0);
    if (border != D3D12_STATIC_BORDER_COLOR_TRANSPARENT_BLACK) desc.UintBorderColor[3] = one;
    return sampler;
  }

  RootParameter read_parameter(ByteReader& reader) {
    RootParameter parameter;
    parameter.type = read_enum(reader, D3D12_ROOT_PARAMETER_TYPE_UAV, "type of parameter");
    parameter.visibility = read_enum(reader, D3D12_SHADER_VISIBILITY_MESH, "shader visibility");
    ByteReader body = reader_at(part_, reader.get<uint32_t>());
    switch (parameter.type) {
      case D3D12_ROOT_PARAMETER_TYPE_DESCRIPTOR_TABLE: parameter.ranges = read_table(body); break;
      case D3D12_ROOT_PARAMETER_TYPE_32BIT_CONSTANTS:
        parameter.ranges = {read_register(body, D3D12_DESCRIPTOR_RANGE_TYPE_CBV)};
        parameter.constant_count = body.get<uint32_t>();
        break;
      case D3D12_ROOT_PARAMETER_TYPE_CBV:
        parameter.ranges = {read_register(body, D3D12_DESCRIPTOR_RANGE_TYPE_CBV)};
        break;
      case D3D12_ROOT_PARAMETER_TYPE_SRV:
        parameter.ranges = {read_register(body, D3D12_DESCRIPTOR_RANGE_TYPE_SRV)};
        break;
      case D3D12_ROOT_PARAMETER_TYPE_UAV:
        parameter.ranges = {read_register(body, D3D12_DESCRIPTOR_RANGE_TYPE_UAV)};
        break;
    }
    return parameter;
  }

  std::vector<RootRange> read_table(ByteReader& table) {
    const auto count = table.get<uint32_t>();
    range_count_ += count;
    if (range_count_ > kMaxRanges) bad_input("it has more than {} descriptor ranges", kMaxRanges);

    std::vector<RootRange> ranges;
    ByteReader reader = reader_at(part_, table.get<uint32_t>());
    uint64_t end = 0;
    for (uint32_t i = 0; i < count; ++i) {
      RootRange range = read_range(reader);
      if (range.offset == D3D12_DESCRIPTOR_RANGE_OFFSET_APPEND) {
        if (end >= kUnbounded) bad_input("a descriptor range is appended to an unbounded one");
        range.offset = static_cast<uint32_t>(end);
      }
      end = uint64_t{range.offset} + range.count;
      ranges.push_back(range);
    }
    return ranges;
  }

  RootRange read_range(ByteReader& reader) const {
    RootRange range;
    range.type = read_enum(reader, D3D12_DESCRIPTOR_RANGE_TYPE_SAMPLER, "type of descriptor range");
    range.count = reader.get<uint32_t>();
    range.first = reader.get<uint32_t>();
    range.space = reader.get<uint32_t>();
    if (version_ >= D3D_ROOT_SIGNATURE_VERSION_1_1) reader.take(sizeof(uint32_t));  // Its flags.
    range.offset = reader.get<uint32_t>();
    return range;
  }

  ByteView part_;
  uint32_t version_ = 0;
  uint64_t range_count_ = 0;
};

}  // namespace

RootSignature read_bare_root_signature(ByteView part) { return Parser(part).read(); }

RootSignature read_root_signature(ByteView container) {
  try {
    const std::optional<ByteView> part = Container(container).part("RTS0");
    if (part) return Parser(*part).read();
    std::vector<Library::Signature> declared = read_library(container).signatures;
    std::erase_if(declared, [](const Library::Signature& each) { return each.local; });
    if (declared.size() != 1)
      bad_input("its container has no RTS0 part, and declares {} global ones", declared.size());
    return std::move(declared[0].signature);
  } catch (const Error& error) {
    bad_input("cannot read a root signature: {}", error.what());
  }
}

}  // namespace fp
