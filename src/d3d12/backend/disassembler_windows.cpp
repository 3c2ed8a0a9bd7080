#include "d3d12/backend/disassembler.h"

#include <d3dcompiler.h>

#include <cstring>

#include "base/text.h"

namespace fp {
namespace {

// Null if there is none.
void* find_dxcompiler() {
  SetDllDirectoryW(L"");  // Leaves the current folder out of the search.
  const HMODULE library = LoadLibraryW(L"dxcompiler.dll");
  SetDllDirectoryW(nullptr);
  return library ? reinterpret_cast<void*>(GetProcAddress(library, "DxcCreateInstance")) : nullptr;
}

Disassembly from_dxil(ByteView shader) {
  static void* const create = find_dxcompiler();
  if (create) return disassemble_dxil(create, shader);
  return {"", "DXIL needs dxcompiler.dll, beside frameproof.exe or on the PATH"};
}

Disassembly from_dxbc(ByteView shader) {
  Disassembly result;
  ID3DBlob* blob = nullptr;
  const HRESULT code = D3DDisassemble(shader.data(), shader.size(), 0, nullptr, &blob);
  if (SUCCEEDED(code)) {
    const auto* letters = static_cast<const char*>(blob->GetBufferPointer());
    result.text.assign(letters, strnlen(letters, blob->GetBufferSize()));
    blob->Release();
  }
  if (result.text.empty())
    result.error = text("D3DDisassemble gave {:#010x}", static_cast<uint32_t>(code));
  return result;
}

}  // namespace

Disassembly disassemble_shader(ByteView shader) {
  return is_dxil(shader) ? from_dxil(shader) : from_dxbc(shader);
}

}  // namespace fp
