// An owning handle of Windows, and the text of its last error.
#pragma once

#include <windows.h>

#include <memory>
#include <string>
#include <system_error>

namespace fp {

struct HandleCloser {
  void operator()(HANDLE handle) const { CloseHandle(handle); }
};
using Handle = std::unique_ptr<void, HandleCloser>;

// For CreateFile, which fails with another value than null.
inline Handle file_handle(HANDLE handle) {
  return Handle(handle == INVALID_HANDLE_VALUE ? nullptr : handle);
}

inline std::string last_error_text() {
  return std::system_category().message(static_cast<int>(GetLastError()));
}

}  // namespace fp
