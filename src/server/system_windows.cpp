#include <windows.h>

// These need windows.h first.
#include <bcrypt.h>
#include <shellapi.h>

#include "base/error.h"
#include "server/system.h"

namespace fp {

void fill_with_secret(std::span<unsigned char> bytes) {
  if (!BCRYPT_SUCCESS(BCryptGenRandom(nullptr, bytes.data(), static_cast<ULONG>(bytes.size()),
                                      BCRYPT_USE_SYSTEM_PREFERRED_RNG))) {
    runtime_failed("the system gave no random bytes for the token");
  }
}

bool open_in_browser(const std::string& url) {
  constexpr INT_PTR kLastErrorCode = 32;
  return reinterpret_cast<INT_PTR>(ShellExecuteA(nullptr, "open", url.c_str(), nullptr, nullptr,
                                                 SW_SHOWNORMAL)) > kLastErrorCode;
}

}  // namespace fp
