#include "d3d12/intercept/adoption.h"

#include <ranges>

#include "d3d12/intercept/sentinel.h"
#include "d3d12/intercept/wrappers.h"

namespace fp::intercept {

bool Answer::needs_wrapper() const {
  return SUCCEEDED(result) && inout && *inout && unwrap(object()) == object();
}

HRESULT Answer::hand_out(Wrapper& wrapper) const {
  const HRESULT handed = wrapper.hand_out(iid, inout);
  return FAILED(handed) ? handed : result;
}

Parts examine(IUnknown* object, const WrapperClass& type) {
  for (const IID& version : type.versions() | std::views::reverse) {
    void* found = nullptr;
    if (FAILED(object->QueryInterface(version, &found)) || !found) continue;
    auto* const real = static_cast<IUnknown*>(found);
    real->Release();
    const void* const identity = identity_of(real);
    return {.real = real, .identity = identity ? identity : real};
  }
  return {};
}

Wrapper& install(const WrapperClass& type, Parts parts) {
  const record::ObjectPtr object = parts.object;
  if (!object) throw std::bad_alloc();
  std::shared_ptr<Wrapper> made;
  try {
    made = type.make(std::move(parts));
  } catch (const std::exception&) {
    record::remove(*object);
    throw;
  }
  Wrapper& wrapper = *made;
  learn_class(wrapper);
  attach_sentinel(std::move(made));
  return wrapper;
}

HRESULT adopt_other(Answer answer, const WrapperClass& type,
                    const record::ObjectPtr& device) noexcept {
  return adopt<IUnknown>(answer, type, device,
                         [&](IUnknown* real) { return record::add_other(device, real); });
}

HRESULT rewrap(REFIID iid, void** inout) noexcept {
  const Answer answer{S_OK, iid, inout};
  Wrapper* const wrapper = answer.needs_wrapper() ? wrapper_by_identity(answer.object()) : nullptr;
  return wrapper ? answer.hand_out(*wrapper) : S_OK;
}

}  // namespace fp::intercept
