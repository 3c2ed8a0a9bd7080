#include "d3d12/intercept/windows/hook/redirection.h"

#include <psapi.h>
#include <winternl.h>

#include <array>
#include <cstring>

#include "d3d12/intercept/windows/own_module.h"

namespace fp::standin {
namespace {

class Image {
 public:
  explicit Image(HMODULE module) : base_(reinterpret_cast<uint8_t*>(module)) {}

  template <class T = uint8_t>
  T* at(size_t offset) const {
    return reinterpret_cast<T*>(base_ + offset);
  }
  const IMAGE_OPTIONAL_HEADER64& header() const {
    return at<IMAGE_NT_HEADERS64>(at<IMAGE_DOS_HEADER>(0)->e_lfanew)->OptionalHeader;
  }

 private:
  uint8_t* base_;
};

template <class T>
void overwrite(T& place, T value) {
  // The table may share its page with code that another thread runs.
  DWORD protection = 0;
  void* const address = static_cast<void*>(&place);
  if (!VirtualProtect(address, sizeof(T), PAGE_EXECUTE_READWRITE, &protection)) return;
  place = value;
  VirtualProtect(address, sizeof(T), protection, &protection);
}

// An export is 32 bits from its module's start, so it needs a jump that lies near enough.
DWORD make_jump(const Image& image, const void* to) {
  constexpr size_t kGrain = 0x10000;
  std::array<uint8_t, 14> jump{0xff, 0x25};  // To the address that follows its six bytes.
  std::memcpy(&jump[6], static_cast<const void*>(&to), sizeof to);
  for (size_t offset = (image.header().SizeOfImage / kGrain + 1) * kGrain; offset < INT32_MAX;
       offset += kGrain) {
    void* const page =
        VirtualAlloc(image.at(offset), jump.size(), MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
    if (!page) continue;
    std::memcpy(page, jump.data(), jump.size());
    DWORD before = 0;
    return VirtualProtect(page, jump.size(), PAGE_EXECUTE_READ, &before) ? offset : 0;
  }
  return 0;
}

// As LdrRegisterDllNotification is documented.
struct LoadedDll {
  ULONG flags;
  const UNICODE_STRING* path;
  const UNICODE_STRING* name;
  HMODULE module;
};

void CALLBACK dll_came_or_went(ULONG reason, const LoadedDll* dll, void* see) {
  constexpr ULONG kLoaded = 1;
  if (reason == kLoaded) as_function<void (*)(HMODULE)>(see)(dll->module);
}

}  // namespace

void watch_modules(void (*see)(HMODULE)) {
  using Register = NTSTATUS (*)(ULONG, decltype(&dll_came_or_went), void*, void**);
  pinned_own_module();
  void* cookie = nullptr;
  as_function<Register>(
      GetProcAddress(GetModuleHandleW(L"ntdll.dll"), "LdrRegisterDllNotification"))(
      0, dll_came_or_went, reinterpret_cast<void*>(see), &cookie);
  for (const HMODULE module : loaded_modules()) see(module);
}

void* redirect_export(HMODULE module, const char* name, void* to) {
  const Image image(module);
  const auto [start, size] = image.header().DataDirectory[IMAGE_DIRECTORY_ENTRY_EXPORT];
  if (size == 0) return nullptr;
  const auto& table = *image.at<IMAGE_EXPORT_DIRECTORY>(start);
  for (DWORD i = 0; i < table.NumberOfNames; ++i) {
    if (std::strcmp(image.at<char>(image.at<DWORD>(table.AddressOfNames)[i]), name) != 0) continue;
    DWORD& offset =
        image.at<DWORD>(table.AddressOfFunctions)[image.at<WORD>(table.AddressOfNameOrdinals)[i]];
    const bool is_forwarded = offset - start < size;
    if (is_forwarded) return nullptr;
    void* const original = image.at(offset);
    if (const DWORD jump = make_jump(image, to)) overwrite(offset, jump);
    return original;
  }
  return nullptr;
}

std::vector<HMODULE> loaded_modules() {
  constexpr size_t kMostModules = 4096;
  std::vector<HMODULE> modules(kMostModules);
  DWORD bytes = 0;
  K32EnumProcessModules(GetCurrentProcess(), modules.data(), kMostModules * sizeof(HMODULE),
                        &bytes);
  modules.resize(std::min(bytes / sizeof(HMODULE), kMostModules));
  return modules;
}

void redirect_imports(const void* from, void* to) {
  for (const HMODULE module : loaded_modules()) {
    if (module == pinned_own_module()) continue;
    const Image image(module);
    const DWORD start = image.header().DataDirectory[IMAGE_DIRECTORY_ENTRY_IMPORT].VirtualAddress;
    if (image.header().Magic != IMAGE_NT_OPTIONAL_HDR64_MAGIC || start == 0) continue;
    for (auto* library = image.at<IMAGE_IMPORT_DESCRIPTOR>(start); library->Name; ++library) {
      for (void** slot = image.at<void*>(library->FirstThunk); *slot; ++slot) {
        if (*slot == from) overwrite(*slot, to);
      }
    }
  }
}

}  // namespace fp::standin
