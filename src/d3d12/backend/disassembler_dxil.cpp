#include <cstring>

#include "base/error.h"
#include "d3d12/api/com.h"
#include "d3d12/backend/disassembler.h"
#include "d3d12/shader/container.h"

// What is needed of dxcapi.h, which Debian has only in an old form. The interfaces must not be in
// an unnamed namespace, or the compiler would conclude that nothing implements them.
namespace fp::dxc {

constexpr GUID kCompilerClass{
    0x73e22d93, 0xe6ce, 0x47f3, {0xb5, 0xbf, 0xf0, 0x66, 0x4f, 0x39, 0xc1, 0xb0}};
constexpr GUID kCompiler3{
    0x228b4687, 0x5a6a, 0x4730, {0x90, 0x0c, 0x97, 0x02, 0xb2, 0x20, 0x3f, 0x54}};
constexpr GUID kOperationResult{
    0xcedb484a, 0xd4e9, 0x445a, {0xb9, 0x91, 0xca, 0x21, 0xca, 0x15, 0x7d, 0xc2}};

struct Buffer {
  const void* bytes;
  size_t size;
  uint32_t encoding = 0;
};

struct Compiler3 : IUnknown {
  virtual HRESULT compile() = 0;
  virtual HRESULT disassemble(const Buffer* object, const GUID& iid, void** result) = 0;
};

struct OperationResult : IUnknown {
  virtual HRESULT get_status(HRESULT* status) = 0;
  virtual HRESULT get_result(void** blob) = 0;
};

using CreateInstance = HRESULT (*)(const GUID& kind, const GUID& iid, void** made);

}  // namespace fp::dxc

namespace fp {

bool is_dxil(ByteView shader) {
  try {
    return Container(shader).part("DXIL").has_value();
  } catch (const Error&) {
    return false;
  }
}

Disassembly disassemble_dxil(void* create_instance, ByteView shader) {
  const dxc::Buffer object{shader.data(), shader.size()};
  Com<dxc::Compiler3> compiler;
  Com<dxc::OperationResult> result;
  Com<ID3DBlob> blob;  // An IDxcBlob has the same methods.
  HRESULT code = reinterpret_cast<dxc::CreateInstance>(create_instance)(
      dxc::kCompilerClass, dxc::kCompiler3, compiler.out());
  if (SUCCEEDED(code)) code = compiler->disassemble(&object, dxc::kOperationResult, result.out());
  if (SUCCEEDED(code)) result->get_status(&code);
  if (SUCCEEDED(code)) code = result->get_result(blob.out());
  if (FAILED(code) || !blob)
    return {"", text("dxcompiler gave {:#010x}", static_cast<uint32_t>(code))};
  const auto* letters = static_cast<const char*>(blob->GetBufferPointer());
  return {{letters, strnlen(letters, blob->GetBufferSize())}, ""};
}

}  // namespace fp
