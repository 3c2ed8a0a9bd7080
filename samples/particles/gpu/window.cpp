#include "gpu/window.h"

#include <stdexcept>
#include <string>

namespace particles {
namespace {

LRESULT CALLBACK on_message(HWND window, UINT message, WPARAM key, LPARAM details) {
  if (message == WM_CLOSE || (message == WM_KEYDOWN && key == VK_ESCAPE)) {
    PostQuitMessage(0);
    return 0;
  }
  return DefWindowProcW(window, message, key, details);
}

}  // namespace

Window::Window(Size size) {
  constexpr DWORD kStyle = WS_CAPTION | WS_SYSMENU | WS_MINIMIZEBOX;
  const WNDCLASSW type{.lpfnWndProc = on_message,
                       .hInstance = GetModuleHandleW(nullptr),
                       .hCursor = LoadCursorW(nullptr, IDC_ARROW),
                       .lpszClassName = L"Particles"};
  RegisterClassW(&type);
  RECT outline{0, 0, static_cast<LONG>(size.width), static_cast<LONG>(size.height)};
  AdjustWindowRect(&outline, kStyle, FALSE);
  handle_ = CreateWindowW(type.lpszClassName, L"Particles", kStyle | WS_VISIBLE, CW_USEDEFAULT,
                          CW_USEDEFAULT, outline.right - outline.left, outline.bottom - outline.top,
                          nullptr, nullptr, type.hInstance, nullptr);
  if (handle_ == nullptr) {
    throw std::runtime_error("cannot open a window (Windows error " +
                             std::to_string(GetLastError()) + "); check that there is a display");
  }
}

bool handle_window_messages() {
  MSG message;
  while (PeekMessageW(&message, nullptr, 0, 0, PM_REMOVE)) {
    if (message.message == WM_QUIT) return false;
    DispatchMessageW(&message);
  }
  return true;
}

}  // namespace particles
