/* Lets a program begin and end a Frameproof capture itself. There is nothing to link.
 *
 *     frameproof_begin_capture();
 *     ... submit work, with or without Present ...
 *     frameproof_end_capture();
 *
 * Start the program with `frameproof capture` or `frameproof run`. Without the tool, both functions
 * do nothing and return 0. This file is C99 and C++.
 */
#ifndef FRAMEPROOF_H
#define FRAMEPROOF_H

#ifdef _WIN32
#include <windows.h>

/* Not for direct use. It loads nothing: the tool's d3d12.dll lies beside the executable, and the
 * program has loaded it by the time it has a device. Failing that, the tool's hook is there, or
 * its Vulkan layer. */
static inline int frameproof_call_(const char* name) {
  WCHAR path[2048];
  const DWORD room = sizeof path / sizeof path[0] - 16;
  DWORD length = GetModuleFileNameW(NULL, path, room);
  HMODULE module;
  FARPROC function;
  while (length > 0 && path[length - 1] != L'\\') --length;
  lstrcpyW(path + length, L"d3d12.dll");
  module = GetModuleHandleW(path);
  function = module ? GetProcAddress(module, name) : NULL;
  module = function ? NULL : GetModuleHandleW(L"frameproof-hook.dll");
  if (!function && !module) module = GetModuleHandleW(L"frameproof-vulkan.dll");
  if (module) function = GetProcAddress(module, name);
  return function ? ((int (*)(void))(void (*)(void))function)() : 0;
}

#else
#include <dlfcn.h>

/* Not for direct use. The tool's library is preloaded, or came with the Vulkan instance. */
static inline int frameproof_call_(const char* name) {
  void* const program = dlopen(0, RTLD_LAZY);
  int (*function)(void);
  *(void**)&function = dlsym(program, name);
  dlclose(program);
  return function ? function() : 0;
}
#endif

/* Work submitted from now on is captured. Returns 1 if a capture began. */
static inline int frameproof_begin_capture(void) {
  return frameproof_call_("FrameproofBeginCapture");
}

/* Returns 1 if a capture ended. */
static inline int frameproof_end_capture(void) { return frameproof_call_("FrameproofEndCapture"); }

#endif
