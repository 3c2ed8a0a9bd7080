// A command line for Microsoft's two shader compilers, which npm has only as DLLs:
//
//   compile_hlsl FOLDER NAME ENTRY PROFILE [OPTION...] <source >bytecode
//
// FOLDER holds the DLLs. NAME is the source's, for messages. Includes start at the current folder.
#include <d3dcompiler.h>
#include <dxcapi.h>
#include <fcntl.h>
#include <io.h>

#include <cstdio>
#include <deque>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <iterator>
#include <map>
#include <span>
#include <string>

namespace {

// The process ends with its one job, so nothing is released.
struct Job {
  std::filesystem::path folder, name, entry, profile;
  std::span<const wchar_t*> options;
  std::string source;
};

[[noreturn]] void fail(const std::string& message) {
  std::fprintf(stderr, "compile_hlsl: %s\n", message.c_str());
  std::exit(1);
}

template <class Function>
Function* exported(const std::filesystem::path& library, const char* name) {
  const HMODULE module = LoadLibraryW(library.c_str());
  const FARPROC found = module ? GetProcAddress(module, name) : nullptr;
  if (!found) fail("cannot load " + library.string());
  return reinterpret_cast<Function*>(reinterpret_cast<void*>(found));
}

void print(auto* blob, std::FILE* to) {
  if (blob) std::fwrite(blob->GetBufferPointer(), 1, blob->GetBufferSize(), to);
}

// With the compiler's own handler, debug information would name the folder of this machine.
struct Includes : ID3DInclude {
  HRESULT STDMETHODCALLTYPE Open(D3D_INCLUDE_TYPE, const char* name, const void* parent,
                                 const void** data, UINT* size) noexcept override {
    const std::filesystem::path path = folders[parent] / name;
    std::ifstream file(path, std::ios::binary);
    const std::string& text =
        texts.emplace_back(std::istreambuf_iterator<char>(file), std::istreambuf_iterator<char>());
    *data = text.data();
    *size = text.size();
    folders[*data] = path.parent_path();
    return file ? S_OK : E_FAIL;
  }
  HRESULT STDMETHODCALLTYPE Close(const void*) noexcept override { return S_OK; }

  std::deque<std::string> texts;
  std::map<const void*, std::filesystem::path> folders;  // By text.
};

HRESULT to_dxbc(const Job& job) {
  UINT flags = D3DCOMPILE_ENABLE_UNBOUNDED_DESCRIPTOR_TABLES | D3DCOMPILE_WARNINGS_ARE_ERRORS;
  bool strips = false;
  for (const std::wstring_view option : job.options) {
    strips |= option == L"-Qstrip_reflect";
    flags |= option == L"-Zi"   ? D3DCOMPILE_DEBUG
             : option == L"-Od" ? D3DCOMPILE_SKIP_OPTIMIZATION
                                : 0;
    if (option != L"-Qstrip_reflect" && option != L"-Zi" && option != L"-Od")
      fail("before shader model 6, the only options are -Qstrip_reflect, -Zi and -Od");
  }
  const auto library = job.folder / "d3dcompiler_47.dll";
  const auto compile = exported<decltype(D3DCompile)>(library, "D3DCompile");
  const auto strip = exported<decltype(D3DStripShader)>(library, "D3DStripShader");
  Includes includes;
  const std::string name = "C:\\shaders\\" + job.name.string();
  ID3DBlob* code = nullptr;
  ID3DBlob* messages = nullptr;
  HRESULT result =
      compile(job.source.data(), job.source.size(), name.c_str(), nullptr, &includes,
              job.entry.string().c_str(), job.profile.string().c_str(), flags, 0, &code, &messages);
  if (messages) std::fputs(static_cast<const char*>(messages->GetBufferPointer()), stderr);
  if (SUCCEEDED(result) && strips) {
    result = strip(code->GetBufferPointer(), code->GetBufferSize(),
                   D3DCOMPILER_STRIP_REFLECTION_DATA, &code);
  }
  print(code, stdout);
  return result;
}

HRESULT to_dxil(const Job& job) {
  const auto create = exported<std::remove_pointer_t<DxcCreateInstanceProc>>(
      job.folder / "dxcompiler.dll", "DxcCreateInstance");
  IDxcLibrary* library = nullptr;
  IDxcCompiler* compiler = nullptr;
  IDxcIncludeHandler* includes = nullptr;
  IDxcBlobEncoding* source = nullptr;
  IDxcOperationResult* done = nullptr;
  const bool is_library = job.profile.native().starts_with(L"lib_");
  if (FAILED(create(CLSID_DxcLibrary, IID_PPV_ARGS(&library))) ||
      FAILED(create(CLSID_DxcCompiler, IID_PPV_ARGS(&compiler))) ||
      FAILED(library->CreateIncludeHandler(&includes)) ||
      FAILED(library->CreateBlobWithEncodingFromPinned(job.source.data(), job.source.size(),
                                                       CP_UTF8, &source)) ||
      FAILED(compiler->Compile(source, job.name.c_str(), is_library ? L"" : job.entry.c_str(),
                               job.profile.c_str(), job.options.data(), job.options.size(), nullptr,
                               0, includes, &done))) {
    fail("dxcompiler did not start to compile");
  }
  HRESULT result = E_FAIL;
  IDxcBlob* code = nullptr;
  IDxcBlobEncoding* messages = nullptr;
  done->GetStatus(&result);
  done->GetErrorBuffer(&messages);
  done->GetResult(&code);
  print(messages, stderr);
  print(code, stdout);
  return result;
}

}  // namespace

int wmain(int count, const wchar_t** words) {
  if (count < 5) fail("give FOLDER NAME ENTRY PROFILE [OPTION...]");
  _setmode(_fileno(stdin), _O_BINARY);
  _setmode(_fileno(stdout), _O_BINARY);
  const Job job{.folder = words[1],
                .name = words[2],
                .entry = words[3],
                .profile = words[4],
                .options = {words + 5, words + count},
                .source = {std::istreambuf_iterator(std::cin), {}}};
  return FAILED(job.profile.native().contains(L"_6_") ? to_dxil(job) : to_dxbc(job));
}
