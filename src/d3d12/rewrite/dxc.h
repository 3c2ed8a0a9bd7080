// Finds DXC's library, and declares what is needed of dxcapi.h, which Debian has only in an old
// form. The interfaces must not be in an unnamed namespace, or the compiler would conclude that
// nothing implements them.
#pragma once

#include "d3d12/api/com.h"

namespace fp::dxc {

constexpr GUID kOperationResult{
    0xcedb484a, 0xd4e9, 0x445a, {0xb9, 0x91, 0xca, 0x21, 0xca, 0x15, 0x7d, 0xc2}};

struct Buffer {
  const void* bytes;
  size_t size;
  uint32_t encoding = 0;
};

// An IDxcBlob has the methods of an ID3DBlob.
struct IncludeHandler : IUnknown {
  virtual HRESULT load_source(const wchar_t* name, ID3DBlob** source) = 0;
};

struct Compiler3 : IUnknown {
  virtual HRESULT compile(const Buffer* source, const wchar_t* const* arguments, uint32_t count,
                          IncludeHandler* includes, const GUID& iid, void** result) = 0;
};

struct OperationResult : IUnknown {
  virtual HRESULT get_status(HRESULT* status) = 0;
  virtual HRESULT get_result(void** blob) = 0;
  virtual HRESULT get_errors(void** blob) = 0;
};

// The library's DxcCreateInstance, or null. kWhereFrom says where it was looked for.
void* find_library();
extern const char* const kWhereFrom;

// Empty if there is no library.
Com<Compiler3> make_compiler();

// Up to its first zero byte. Empty for null.
std::string text_in(ID3DBlob* blob);

}  // namespace fp::dxc
