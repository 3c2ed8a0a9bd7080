#include "cli/disassembler.h"

#include <d3dcompiler.h>

#include <cstring>

#include "base/text.h"

namespace fp {

std::vector<Disassembly> disassemble_shaders(std::span<const ByteView> shaders) {
  std::vector<Disassembly> results;
  for (const ByteView shader : shaders) {
    Disassembly& result = results.emplace_back();
    ID3DBlob* blob = nullptr;
    const HRESULT code = D3DDisassemble(shader.data(), shader.size(), 0, nullptr, &blob);
    if (SUCCEEDED(code)) {
      const auto* letters = static_cast<const char*>(blob->GetBufferPointer());
      result.text.assign(letters, strnlen(letters, blob->GetBufferSize()));
      blob->Release();
    }
    if (result.text.empty()) {
      result.error = text("D3DDisassemble gave {:#010x}; it reads DXBC, not DXIL",
                          static_cast<uint32_t>(code));
    }
  }
  return results;
}

}  // namespace fp
