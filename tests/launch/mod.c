/* A mod's dxgi.dll: it exports only two functions, which call the system's. One says that it ran.
 */
#include <stdio.h>
#include <windows.h>

typedef HRESULT (*CreateFactory)(UINT, const IID*, void**);

__declspec(dllexport) HRESULT CreateDXGIFactory2(UINT flags, const IID* iid, void** factory) {
  const HMODULE system = LoadLibraryW(L"C:\\windows\\system32\\dxgi.dll");
  const FARPROC create = GetProcAddress(system, "CreateDXGIFactory2");
  return ((CreateFactory)(void (*)(void))create)(flags, iid, factory);
}

__declspec(dllexport) HRESULT CreateDXGIFactory1(const IID* iid, void** factory) {
  puts("the mod ran");
  fflush(stdout);
  return CreateDXGIFactory2(0, iid, factory);
}
