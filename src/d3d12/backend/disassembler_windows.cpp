#include "d3d12/backend/disassembler.h"

#include <d3dcompiler.h>

#include <cstring>

#include "base/text.h"
#include "d3d12/edit/dxc.h"

namespace fp {
namespace {

Disassembly from_dxil(ByteView shader) {
  return disassemble_dxil(shader).value_or(Disassembly{"", text("DXIL needs {}", dxc::kWhereFrom)});
}

Disassembly from_dxbc(ByteView shader) {
  Disassembly result;
  ID3DBlob* blob = nullptr;
  const HRESULT code = D3DDisassemble(shader.data(), shader.size(), 0, nullptr, &blob);
  if (SUCCEEDED(code)) {
    result.text = dxc::text_in(blob);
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
