// How the stand-in DLLs turn the runtime's objects into the wrappers that the program sees, and
// back. Every function is safe on any thread, and none throws.
#pragma once

#include <string>

#include "d3d12/api/direct3d.h"
#include "d3d12/record/recorder.h"

namespace fp::intercept {

// Call these four after the runtime succeeded. `*inout` is its result, an `iid` with one reference;
// it is replaced by the wrapper, which takes that reference over. One object always has the same
// wrapper. A null `inout` or `*inout`, a wrapper, and an object of another kind stay as they are.
// The result is S_OK, or E_OUTOFMEMORY with the object released and `*inout` null.
HRESULT wrap_device(REFIID iid, void** inout, std::string adapter) noexcept;
// For any result of D3D12GetInterface. Only those that lead to devices get a wrapper.
HRESULT wrap_factory(REFIID iid, void** inout) noexcept;
// Stays as it is if `queue_wrapper` is not one of our queues.
HRESULT wrap_back_buffer(IUnknown* queue_wrapper, REFIID iid, void** inout) noexcept;
// Makes no new wrapper: an object that has none stays as it is.
HRESULT rewrap(REFIID iid, void** inout) noexcept;

// The runtime's object behind a wrapper, with no reference added. Anything else, null included,
// comes back as it is.
IUnknown* unwrap(IUnknown* object) noexcept;

// What the recorder keeps of a wrapper or of the runtime's object behind one. Otherwise null.
record::ObjectPtr recorded(IUnknown* wrapper_or_real) noexcept;

// Names the adapter of a device that a factory made. `adapter` is what the program passed, and may
// be null. Set it before the first wrap_factory; while it is null, such adapters have no name.
using DescribeAdapter = std::string (*)(IUnknown* adapter, ID3D12Device* made);
inline DescribeAdapter describe_adapter = nullptr;

}  // namespace fp::intercept
