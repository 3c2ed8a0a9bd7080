#include "d3d12/rewrite/hlsl_compiler.h"

#include <d3dcompiler.h>

#include <cstring>
#include <deque>

#include "base/error.h"
#include "d3d12/rewrite/dxc.h"

namespace fp::edit {
namespace {

class Sources : public ID3DInclude {
 public:
  explicit Sources(const HlslSource& main)
      : source_(main), files_{{main.file.parent_path(), main.text}} {}

  const std::string& main() const { return files_.front().text; }

  HRESULT STDMETHODCALLTYPE Open(D3D_INCLUDE_TYPE, const char* name, const void* parent,
                                 const void** data, UINT* size) noexcept override {
    try {
      if (files_.size() > kMostIncludes) bad_input("it has over {} includes", kMostIncludes);
      const auto from = std::ranges::find(
          files_, parent, [](const File& file) -> const void* { return file.text.data(); });
      const std::filesystem::path folder = (from == files_.end() ? files_.front() : *from).folder;
      const std::filesystem::path path = folder / name;
      const std::string& found =
          files_.emplace_back(path.parent_path(), read_included(source_, path)).text;
      *data = found.data();
      *size = found.size();
      return S_OK;
    } catch (const std::exception& error) {
      failure = error.what();
      return E_FAIL;
    }
  }

  HRESULT STDMETHODCALLTYPE Close(const void*) noexcept override { return S_OK; }

  std::string failure;

 private:
  struct File {
    std::filesystem::path folder;
    std::string text;
  };

  const HlslSource& source_;
  std::deque<File> files_;
};

// It is not imported, since every program would then load it along with the stand-in.
pD3DCompile system_compiler() {
  static const HMODULE library =
      LoadLibraryExW(L"d3dcompiler_47.dll", nullptr, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
  const auto found =
      library ? reinterpret_cast<void*>(GetProcAddress(library, "D3DCompile")) : nullptr;
  if (!found) bad_input("compiling HLSL for DXBC needs d3dcompiler_47.dll, which is not there");
  return reinterpret_cast<pD3DCompile>(found);
}

}  // namespace

bool can_compile_hlsl() { return true; }

Bytes compile_to_dxbc(const HlslSource& source) {
  const auto& [file, code_text, entry, stage, includes] = source;
  Sources sources(source);
  Com<ID3DBlob> code, messages;
  const HRESULT result = system_compiler()(
      sources.main().data(), sources.main().size(), file.string().c_str(), nullptr, &sources,
      entry.c_str(), text("{}_5_1", stage_name(stage)).c_str(),
      D3DCOMPILE_ENABLE_UNBOUNDED_DESCRIPTOR_TABLES, 0, reinterpret_cast<ID3DBlob**>(code.out()),
      reinterpret_cast<ID3DBlob**>(messages.out()));
  if (!sources.failure.empty()) bad_input("{}: {}", file.string(), sources.failure);
  if (FAILED(result) || !code) {
    const std::string said = messages ? std::string(trimmed(dxc::text_in(messages.get())))
                                      : text("error {:#010x}", static_cast<uint32_t>(result));
    bad_input("{} does not compile as {}_5_1:\n{}", file.string(), stage_name(stage), said);
  }
  const ByteView bytes = view_bytes(code->GetBufferPointer(), code->GetBufferSize());
  return {bytes.begin(), bytes.end()};
}

}  // namespace fp::edit
