#include "d3d12/api/com.h"

#include "base/error.h"

namespace fp {
namespace {

std::string_view result_name(HRESULT result) {
  switch (result) {
    case E_FAIL: return "E_FAIL";
    case E_INVALIDARG: return "E_INVALIDARG";
    case E_NOINTERFACE: return "E_NOINTERFACE";
    case E_NOTIMPL: return "E_NOTIMPL";
    case E_OUTOFMEMORY: return "E_OUTOFMEMORY";
    case DXGI_ERROR_DEVICE_HUNG: return "DXGI_ERROR_DEVICE_HUNG";
    case DXGI_ERROR_DEVICE_REMOVED: return "DXGI_ERROR_DEVICE_REMOVED";
    case DXGI_ERROR_DEVICE_RESET: return "DXGI_ERROR_DEVICE_RESET";
    case DXGI_ERROR_INVALID_CALL: return "DXGI_ERROR_INVALID_CALL";
    case DXGI_ERROR_UNSUPPORTED: return "DXGI_ERROR_UNSUPPORTED";
    default: return "an error";
  }
}

}  // namespace

void check(HRESULT result, std::string_view what) {
  if (SUCCEEDED(result)) return;
  runtime_failed("{} failed with {} ({:#010x})", what, result_name(result),
                 static_cast<uint32_t>(result));
}

}  // namespace fp
