#include "d3d12/intercept/windows/hook/children.h"

#include <tuple>
#include <utility>

#include "d3d12/intercept/windows/hook/redirection.h"
#include "d3d12/intercept/windows/own_module.h"

namespace fp::standin {
namespace {

// The first thread runs this once the child's own imports are loaded. System DLLs lie at the same
// addresses in all 64-bit processes.
void load_hook_into(const PROCESS_INFORMATION& child) {
  BOOL is_32_bit = FALSE;
  if (!IsWow64Process(child.hProcess, &is_32_bit) || is_32_bit) return;
  const std::wstring path = module_path(pinned_own_module());
  const size_t size = (path.size() + 1) * sizeof path[0];
  void* const there =
      VirtualAllocEx(child.hProcess, nullptr, size, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
  if (there && WriteProcessMemory(child.hProcess, there, path.c_str(), size, nullptr)) {
    QueueUserAPC(
        as_function<PAPCFUNC>(GetProcAddress(GetModuleHandleW(L"kernel32.dll"), "LoadLibraryW")),
        child.hThread, reinterpret_cast<ULONG_PTR>(there));
  }
}

template <class Function>
struct Creator;

// Each of them ends with the flags, three more arguments, and the result.
template <class... Args>
struct Creator<BOOL(Args...)> {
  static inline BOOL (*original)(Args...) = nullptr;

  static BOOL create(Args... given) {
    std::tuple arguments(given...);
    DWORD& flags = std::get<sizeof...(Args) - 5>(arguments);
    const bool is_to_run = !(std::exchange(flags, flags | CREATE_SUSPENDED) & CREATE_SUSPENDED);
    if (!std::apply(original, arguments)) return FALSE;
    const PROCESS_INFORMATION& child = *std::get<sizeof...(Args) - 1>(arguments);
    load_hook_into(child);
    if (is_to_run) ResumeThread(child.hThread);
    return TRUE;
  }

  // The functions of kernel32.dll only lead to these.
  static void install(const char* name) {
    const HMODULE system = GetModuleHandleW(L"kernelbase.dll");
    original = as_function<BOOL (*)(Args...)>(GetProcAddress(system, name));
    if (const void* found = redirect_export(system, name, reinterpret_cast<void*>(create)))
      redirect_imports(found, reinterpret_cast<void*>(create));
  }
};

}  // namespace

void follow_children() {
  Creator<decltype(CreateProcessA)>::install("CreateProcessA");
  Creator<decltype(CreateProcessW)>::install("CreateProcessW");
  Creator<decltype(CreateProcessAsUserW)>::install("CreateProcessAsUserW");
}

}  // namespace fp::standin
