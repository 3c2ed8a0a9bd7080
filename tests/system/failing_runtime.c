// A runtime for Linux whose device fails at its first call, as the variable FAULT says.
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int no_interface(void) { return (int)0x80004002; }

static void fail(void) {
  const char* const fault = getenv("FAULT");
  if (!strcmp(fault, "crash")) raise(SIGSEGV);
  if (!strcmp(fault, "exit")) exit(0);
  if (!strcmp(fault, "kill")) raise(SIGKILL);
  for (;;) pause();
}

int D3D12CreateDevice(void* adapter, int level, const void* iid, void** out) {
  static void* methods[] = {no_interface, [1 ... 99] = fail};
  static void* device = methods;
  *out = &device;
  return 0;
}
