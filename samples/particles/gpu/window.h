// The window that frames are presented in.
#pragma once

#include <windows.h>

#include <cstdint>

namespace particles {

struct Size {
  uint32_t width = 0, height = 0;
};

class Window {
 public:
  explicit Window(Size size);
  ~Window() { DestroyWindow(handle_); }
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;

  [[nodiscard]] HWND handle() const { return handle_; }

 private:
  HWND handle_ = nullptr;
};

// False once the user has closed the window or pressed Escape.
bool handle_window_messages();

}  // namespace particles
