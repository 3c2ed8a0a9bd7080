#include "d3d12/rewrite/dxc.h"

namespace fp::dxc {

Com<Compiler3> make_compiler() {
  constexpr GUID kCompilerClass{
      0x73e22d93, 0xe6ce, 0x47f3, {0xb5, 0xbf, 0xf0, 0x66, 0x4f, 0x39, 0xc1, 0xb0}};
  constexpr GUID kCompiler3{
      0x228b4687, 0x5a6a, 0x4730, {0x90, 0x0c, 0x97, 0x02, 0xb2, 0x20, 0x3f, 0x54}};
  using CreateInstance = HRESULT (*)(const GUID& kind, const GUID& iid, void** made);
  static const auto create = reinterpret_cast<CreateInstance>(find_library());
  Com<Compiler3> compiler;
  if (create) create(kCompilerClass, kCompiler3, compiler.out());
  return compiler;
}

std::string text_in(ID3DBlob* blob) {
  if (!blob || blob->GetBufferSize() == 0) return "";
  const auto* letters = static_cast<const char*>(blob->GetBufferPointer());
  return {letters, strnlen(letters, blob->GetBufferSize())};
}

}  // namespace fp::dxc
