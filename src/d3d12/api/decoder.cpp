#include "d3d12/api/decoder.h"

#include <algorithm>

#include "base/error.h"

namespace fp::api {
namespace {

// No array's elements are larger than their encoding by more than this factor, so a count that
// needs more memory than the rest of the input could fill is damaged.
constexpr uint64_t kMostExpansion = 16;

}  // namespace

void damaged_call(Name member, std::string_view fault) {
  bad_input("a recorded call is damaged: {} {}; capture the frame again",
            member ? member : "an element", fault);
}

void* Decoder::allocate(size_t size) {
  return std::memset(arena_.allocate(std::max<size_t>(size, 1), alignof(uint64_t)), 0, size);
}

void Decoder::run_value(Name, uint64_t& value, RunValue kind) {
  value = in_.get<uint64_t>();
  if (value == 0) return;
  switch (kind) {
    case RunValue::GpuAddress: value = translator_.address(value); break;
    case RunValue::CpuHandle: value = translator_.cpu_handle(value); break;
    case RunValue::GpuHandle: value = translator_.gpu_handle(value); break;
  }
}

void Decoder::shader(Name name, D3D12_SHADER_BYTECODE& shader) {
  if (!is_present(name, 1, kOptional)) return;
  const ByteView bytecode = translator_.shader({in_.get<uint64_t>(), in_.get<uint64_t>()});
  shader = {bytecode.data(), bytecode.size()};
}

bool Decoder::is_present(Name name, uint64_t count, Presence presence) {
  const auto mark = in_.get<uint8_t>();
  if (mark > 1) damaged_call(name, "is neither present nor absent");
  if (mark == 0 && count != 0 && presence == kRequired) damaged_call(name, "is null");
  return mark == 1;
}

void* Decoder::allocate_elements(Name name, uint64_t count, size_t size) {
  if (count > 1 && count > in_.rest().size() * kMostExpansion / size) {
    damaged_call(name, "has more elements than there is data for");
  }
  return allocate(count * size);
}

// Zeros follow the copy. They end a string, and a marker whose size leaves out its terminator.
const void* Decoder::copy(uint64_t size) {
  const ByteView bytes = in_.take(size);
  auto* const copied = static_cast<uint8_t*>(allocate(size + sizeof(WCHAR)));
  std::ranges::copy(bytes, copied);
  return copied;
}

Call decode(ByteReader& in, Arena& arena, Translator& translator) {
  const ByteView start = in.rest();
  Call call{.id = in.get<CallId>()};
  Translator none;
  Decoder decoder(in, arena, call.id == CallId::View ? none : translator);
  const bool known = with_call_type(call.id, [&]<class T>() {
    auto* const arguments = static_cast<T*>(decoder.allocate(sizeof(T)));
    walk_members(decoder, *arguments);
    call.arguments = arguments;
  });
  if (!known) {
    bad_input("no call has the number {}: the capture is damaged, or needs a newer Frameproof",
              static_cast<uint16_t>(call.id));
  }

  // Whoever reads the call counts on a handle for each target.
  const auto* const targets = call.as<list::OMSetRenderTargets>();
  if (targets && targets->RTsSingleHandleToDescriptorRange &&
      targets->NumRenderTargetDescriptors > 1) {
    damaged_call("pRenderTargetDescriptors", "is a range");
  }
  call.bytes = start.first(start.size() - in.rest().size());
  return call;
}

}  // namespace fp::api
