// What every wrapper has, whatever its interface: the runtime's object, and its COM behaviour.
#pragma once

#include <atomic>
#include <memory>

#include "d3d12/api/direct3d.h"
#include "d3d12/record/recorder.h"

namespace fp::intercept {

class ListTape;

// What a wrapper is made from.
struct Parts {
  IUnknown* real = nullptr;        // As the newest interface that it has. No reference is held.
  const void* identity = nullptr;  // Its IUnknown.
  record::ObjectPtr object;        // Null for a factory, which the recorder does not know.
  record::ObjectPtr device;
};

class Wrapper : public std::enable_shared_from_this<Wrapper> {
 public:
  Wrapper(IUnknown* face, Parts parts);
  Wrapper(const Wrapper&) = delete;
  Wrapper& operator=(const Wrapper&) = delete;
  virtual ~Wrapper() = default;

  // The pointer that the program holds.
  IUnknown* face() const { return face_; }
  IUnknown* real_unknown() const { return parts_.real; }
  const void* identity() const { return parts_.identity; }
  ObjectId id() const { return id_; }
  const record::ObjectPtr& object() const { return parts_.object; }
  const record::ObjectPtr& device() const { return parts_.device; }

  HRESULT query_interface(REFIID iid, void** out) noexcept;
  ULONG add_ref() noexcept;
  ULONG release() noexcept;

  // `*inout` is an `iid` of this object, with a reference that the runtime gave. It becomes what
  // the program is to see.
  HRESULT hand_out(REFIID iid, void** inout) noexcept;

  // Whether face() can stand for that interface, should the runtime's object have it.
  virtual bool implements(REFIID iid) const = 0;
  // How many methods face() has, those of IUnknown included.
  virtual size_t method_count() const = 0;
  // Null unless this is a command list.
  virtual const ListTape* list_tape() const { return nullptr; }

  std::atomic<bool> destroyed = false;
  // The runtime will run code of the program's while it destroys the object.
  std::atomic<bool> has_destructors = false;
  std::atomic<bool> has_tear_offs = false;

 private:
  // The program now has a way to the runtime's object that the wrapper does not see.
  virtual void gave_out_unknown(REFIID /*iid*/) {}

  IUnknown* face_;
  ObjectId id_;
  Parts parts_;
};

// Releases the runtime's result and clears it, where no wrapper could be made.
HRESULT give_up(void** inout) noexcept;

}  // namespace fp::intercept
