#include "d3d12/intercept/tear_off.h"

#include <algorithm>
#include <array>
#include <map>
#include <mutex>
#include <vector>

#include "base/log.h"
#include "base/text.h"
#include "d3d12/intercept/call_router.h"
#include "d3d12/intercept/known_guids.h"
#include "d3d12/intercept/recognition.h"
#include "d3d12/intercept/registry.h"

namespace fp::intercept {
namespace {

struct TearOff : Routed {
  bool extends_owner() const { return real == owner->real_unknown(); }

  std::shared_ptr<Wrapper> owner;
  IUnknown* real = nullptr;
  // It takes pointers that it only gives back to the program, which must stay wrappers.
  std::atomic<bool> takes_contexts = false;
  int64_t count = 0;  // Under Table::mutex.
};

struct Table {
  std::mutex mutex;
  std::map<std::pair<Wrapper*, IUnknown*>, TearOff> tear_offs;
  std::vector<IID> logged;
};

Table& table() {
  static auto& table = *new Table;  // Never destroyed, as the registry is not.
  return table;
}

const void* const* vtable_of(const void* object) {
  return *static_cast<const void* const* const*>(object);
}

HRESULT STDMETHODCALLTYPE query_interface(TearOff* self, REFIID iid, void** out) noexcept {
  const HRESULT result = self->real->QueryInterface(iid, out);
  if (FAILED(result) || !out || !*out || self->owner->destroyed) return result;
  // Against COM's rules, some private interfaces belong to another object.
  if (identity_of(self->real) != self->owner->identity()) return result;
  const HRESULT handed = self->owner->hand_out(iid, out);
  return FAILED(handed) ? handed : result;
}

ULONG STDMETHODCALLTYPE add_ref(TearOff* self) noexcept {
  {
    const std::lock_guard lock(table().mutex);
    ++self->count;
  }
  return self->extends_owner() ? self->owner->add_ref() : self->real->AddRef();
}

ULONG STDMETHODCALLTYPE release(TearOff* self) noexcept {
  const std::shared_ptr<Wrapper> owner = self->owner;
  IUnknown* const real = self->real;
  {
    const std::lock_guard lock(table().mutex);
    if (--self->count <= 0 && owner->destroyed) table().tear_offs.erase({owner.get(), real});
  }
  return real == owner->real_unknown() ? owner->release() : real->Release();
}

const void* route(std::span<void*> arguments, size_t method) noexcept {
  const auto& self = *static_cast<const TearOff*>(arguments[0]);
  if (self.extends_owner() && method < self.owner->method_count()) {
    arguments[0] = self.owner->face();
  } else {
    arguments[0] = self.real;
    if (!self.takes_contexts) {
      for (void*& argument : arguments.subspan(1)) argument = real_if_face(argument);
    }
  }
  return vtable_of(arguments[0])[method];
}

const void* const* tear_off_vtable() {
  static const auto vtable = [] {
    std::array<const void*, kRoutedMethods> methods = {
        reinterpret_cast<const void*>(&query_interface), reinterpret_cast<const void*>(&add_ref),
        reinterpret_cast<const void*>(&release)};
    for (size_t index = 0; index < methods.size(); ++index) {
      if (!methods[index]) methods[index] = routed_method(index);
    }
    return methods;
  }();
  return vtable.data();
}

std::string guid_text(REFGUID guid) {
  std::string result = text("{:08x}-{:04x}-{:04x}", guid.Data1, guid.Data2, guid.Data3);
  for (size_t index = 0; index < std::size(guid.Data4); ++index) {
    result += text("{}{:02x}", index == 0 || index == 2 ? "-" : "", guid.Data4[index]);
  }
  return result;
}

void log_once(REFIID iid) {
  {
    const std::lock_guard lock(table().mutex);
    if (std::ranges::contains(table().logged, iid)) return;
    table().logged.push_back(iid);
  }
  log_line(text("The program uses interface {}. Its own methods are forwarded, but not recorded.",
                guid_text(iid)));
}

}  // namespace

IUnknown* tear_off(Wrapper& owner, REFIID iid, IUnknown* real) {
  log_once(iid);
  const std::lock_guard lock(table().mutex);
  TearOff& result = table().tear_offs[{&owner, real}];
  ++result.count;
  if (!result.owner) {
    owner.has_tear_offs = true;
    result.vtable = tear_off_vtable();
    result.router = route;
    result.owner = owner.shared_from_this();
    result.real = real;
  }
  if (iid == kDestructionNotifier || iid == kInfoQueue1) result.takes_contexts = true;
  return reinterpret_cast<IUnknown*>(&result);
}

void free_tear_offs(Wrapper& owner) noexcept {
  if (!owner.has_tear_offs) return;
  const std::lock_guard lock(table().mutex);
  auto& all = table().tear_offs;
  for (auto each = all.lower_bound({&owner, nullptr});
       each != all.end() && each->first.first == &owner;) {
    each = each->second.count <= 0 ? all.erase(each) : std::next(each);
  }
}

TornOff as_tear_off(const IUnknown* object) noexcept {
  if (vtable_of(object) != tear_off_vtable()) return {};
  const auto& self = *reinterpret_cast<const TearOff*>(object);
  return {self.owner.get(), self.real};
}

}  // namespace fp::intercept
