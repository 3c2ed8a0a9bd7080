/* A mod's dxgi.dll: it exports one function, which says that it ran and calls the system's. */
#include <stdio.h>
#include <windows.h>

typedef HRESULT (*CreateFactory)(const IID*, void**);

__declspec(dllexport) HRESULT CreateDXGIFactory1(const IID* iid, void** factory) {
  const HMODULE system = LoadLibraryW(L"C:\\windows\\system32\\dxgi.dll");
  puts("the mod ran");
  fflush(stdout);
  return ((CreateFactory)(void (*)(void))GetProcAddress(system, "CreateDXGIFactory1"))(iid,
                                                                                       factory);
}
