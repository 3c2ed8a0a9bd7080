#include "base/error.h"
#include "d3d12/backend/disassembler.h"
#include "d3d12/edit/dxc.h"
#include "d3d12/shader/container.h"

namespace fp {

bool is_dxil(ByteView shader) {
  try {
    return Container(shader).part("DXIL").has_value();
  } catch (const Error&) {
    return false;
  }
}

std::optional<Disassembly> disassemble_dxil(ByteView shader) {
  const Com<dxc::Compiler3> compiler = dxc::make_compiler();
  if (!compiler) return std::nullopt;
  const dxc::Buffer object{shader.data(), shader.size()};
  Com<dxc::OperationResult> result;
  Com<ID3DBlob> blob;
  HRESULT code = compiler->disassemble(&object, dxc::kOperationResult, result.out());
  if (SUCCEEDED(code)) result->get_status(&code);
  if (SUCCEEDED(code)) code = result->get_result(blob.out());
  if (FAILED(code) || !blob)
    return Disassembly{"", text("dxcompiler gave {:#010x}", static_cast<uint32_t>(code))};
  return Disassembly{dxc::text_in(blob.get()), ""};
}

}  // namespace fp
