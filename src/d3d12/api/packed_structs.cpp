// pack and unpack for Descriptor and the runtime's structures, in the encoding that calls use.
#include "d3d12/api/decoder.h"
#include "d3d12/api/encoder.h"

namespace fp {
namespace {

template <class T>
void pack_members(ByteWriter& out, const T& value) {
  api::UntranslatedPolicy policy;
  api::Encoder encoder(out, policy);
  api::walk_members(encoder, api::writable(value));
}

template <class T>
void unpack_members(ByteReader& in, T& value) {
  api::Arena unused;
  api::Translator none;
  api::Decoder decoder(in, unused, none);
  std::memset(static_cast<void*>(&value), 0, sizeof value);
  api::walk_members(decoder, value);
}

}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses)
#define FP_PACKED_STRUCT(Type)                                                \
  void pack(ByteWriter& out, const Type& value) { pack_members(out, value); } \
  void unpack(ByteReader& in, Type& value) { unpack_members(in, value); }
// NOLINTEND(bugprone-macro-parentheses)

FP_PACKED_STRUCT(D3D12_CLEAR_VALUE)
FP_PACKED_STRUCT(D3D12_COMMAND_QUEUE_DESC)
FP_PACKED_STRUCT(D3D12_DESCRIPTOR_HEAP_DESC)
FP_PACKED_STRUCT(D3D12_HEAP_DESC)
FP_PACKED_STRUCT(D3D12_HEAP_PROPERTIES)
FP_PACKED_STRUCT(D3D12_RESOURCE_DESC)
FP_PACKED_STRUCT(Descriptor)

}  // namespace fp
