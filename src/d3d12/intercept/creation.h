// Tells the recorder how to make an object again.
#pragma once

#include <stdexcept>

#include "base/log.h"
#include "base/text.h"
#include "d3d12/api/calls.h"
#include "d3d12/api/encoder.h"
#include "d3d12/intercept/adoption.h"

namespace fp::intercept {

// An encoding policy that keeps what the call names.
struct KeepNamed {
  ObjectId object(IUnknown* named) {
    const Wrapper* const wrapper = wrapper_of(named);
    if (!wrapper || !wrapper->object()) throw std::invalid_argument("it names an unknown object");
    creation.objects.push_back(wrapper->object());
    return wrapper->id();
  }

  Hash shader(ByteView bytecode) {
    const record::ShaderPtr kept = record::keep_shader(bytecode);
    creation.shaders.push_back(kept);
    return kept->hash;
  }

  record::Creation creation;
};

// Empty if the call cannot be encoded: the program still gets its object.
template <class Call>
record::Creation creation_of(const Call& call) {
  try {
    ByteWriter encoded;
    KeepNamed policy;
    api::encode_live(encoded, call, policy);
    policy.creation.call = encoded.copy();
    return std::move(policy.creation);
  } catch (const std::exception& error) {
    log_line(text("A call of {} could not be recorded, so its object cannot be replayed: {}",
                  api::call_name(Call::id), error.what()));
    return {};
  }
}

// `call` is one of api::device, with the program's own arguments. They are read only if the runtime
// accepted them.
template <class Call>
HRESULT adopt_created(Answer answer, const WrapperClass& type, const record::ObjectPtr& device,
                      const Call& call) noexcept {
  return adopt<IUnknown>(answer, type, device, [&](IUnknown* real) {
    return record::add_created(device, real, creation_of(call));
  });
}

}  // namespace fp::intercept
