// Gives an object that the runtime has just returned its one wrapper.
#pragma once

#include <span>

#include "d3d12/intercept/recognition.h"
#include "d3d12/intercept/registry.h"
#include "d3d12/intercept/wrapper.h"

namespace fp::intercept {

struct WrapperClass {
  std::span<const IID> (*versions)();  // Of its interface, oldest first.
  std::shared_ptr<Wrapper> (*make)(Parts parts);
};

template <class T>
constexpr WrapperClass class_of() {
  return {T::Family::versions, [](Parts parts) -> std::shared_ptr<Wrapper> {
            return std::make_shared<T>(std::move(parts));
          }};
}

// What a call that gives out an object answered, with that call's last two arguments.
struct Answer {
  // Whether there is an object, and it is the runtime's own. A runtime that calls back into the
  // stand-ins can return a wrapper.
  bool needs_wrapper() const;
  IUnknown* object() const { return static_cast<IUnknown*>(*inout); }
  // Replaces the object, and returns what the program is to be told.
  HRESULT hand_out(Wrapper& wrapper) const;

  HRESULT result;
  const IID& iid;
  void** inout;
};

// The object's identity and newest interface. `real` is null if it is of another class.
Parts examine(IUnknown* object, const WrapperClass& type);

// Makes the wrapper, which lives as long as the runtime's object. Throws if it cannot.
Wrapper& install(const WrapperClass& type, Parts parts);

// `add(real)` tells the recorder of the object, as an `Interface*`, unless it has a wrapper
// already. A failure, a null result and an object of another class are passed on as they are.
template <class Interface>
HRESULT adopt(Answer answer, const WrapperClass& type, const record::ObjectPtr& device,
              const auto& add) noexcept {
  if (!answer.needs_wrapper()) return answer.result;
  Parts parts = examine(answer.object(), type);
  if (!parts.real) return answer.result;
  Wrapper* wrapper = nullptr;
  try {
    const Claim claim(parts.identity);
    wrapper = claim.existing();
    if (!wrapper) {
      parts.object = add(static_cast<Interface*>(parts.real));
      parts.device = device;
      wrapper = &install(type, std::move(parts));
    }
  } catch (const std::exception&) {
    return give_up(answer.inout);
  }
  return answer.hand_out(*wrapper);
}

// For what replay does not make again.
HRESULT adopt_other(Answer answer, const WrapperClass& type,
                    const record::ObjectPtr& device) noexcept;

}  // namespace fp::intercept
