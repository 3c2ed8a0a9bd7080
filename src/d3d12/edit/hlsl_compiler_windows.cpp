#include "d3d12/edit/hlsl_compiler.h"

#include <d3dcompiler.h>

#include <cstring>
#include <deque>

#include "base/files.h"
#include "d3d12/api/com.h"
#include "d3d12/edit/edits.h"
#include "d3d12/edit/print_header.h"
#include "format/setting_values.h"

namespace fp::edit {
namespace {

// It also ends a file that includes itself.
constexpr size_t kMostIncludes = 1024;

class Sources : public ID3DInclude {
 public:
  explicit Sources(const std::filesystem::path& main) { add(main); }

  const std::string& main() const { return files_.front().text; }

  HRESULT STDMETHODCALLTYPE Open(D3D_INCLUDE_TYPE, const char* name, const void* parent,
                                 const void** data, UINT* size) noexcept override {
    try {
      if (files_.size() > kMostIncludes) bad_input("it has over {} includes", kMostIncludes);
      const auto from = std::ranges::find(
          files_, parent, [](const File& file) -> const void* { return file.text.data(); });
      const std::filesystem::path folder = (from == files_.end() ? files_.front() : *from).folder;
      const std::string_view found =
          lower_case(name) == "frameproof.hlsli" ? kPrintHeader : add(folder / name).c_str();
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

  const std::string& add(const std::filesystem::path& path) {
    return files_.emplace_back(path.parent_path(), decoded_text(read_file(path, kLargestShader)))
        .text;
  }

  std::deque<File> files_;
};

}  // namespace

bool can_compile_hlsl() { return true; }

Bytes compile_hlsl(const std::filesystem::path& file, const std::string& entry, Stage stage) {
  Sources sources(file);
  Com<ID3DBlob> code, messages;
  const HRESULT result = D3DCompile(
      sources.main().data(), sources.main().size(), file.string().c_str(), nullptr, &sources,
      entry.c_str(), text("{}_5_1", stage_name(stage)).c_str(),
      D3DCOMPILE_ENABLE_UNBOUNDED_DESCRIPTOR_TABLES, 0, reinterpret_cast<ID3DBlob**>(code.out()),
      reinterpret_cast<ID3DBlob**>(messages.out()));
  if (!sources.failure.empty()) bad_input("{}: {}", file.string(), sources.failure);
  if (FAILED(result) || !code) {
    std::string said = text("error {:#010x}", static_cast<uint32_t>(result));
    if (messages) {
      const auto* letters = static_cast<const char*>(messages->GetBufferPointer());
      said.assign(letters, strnlen(letters, messages->GetBufferSize()));
      said.erase(said.find_last_not_of("\r\n") + 1);
    }
    bad_input("{} does not compile as {}_5_1:\n{}", file.string(), stage_name(stage), said);
  }
  const ByteView bytes = view_bytes(code->GetBufferPointer(), code->GetBufferSize());
  return {bytes.begin(), bytes.end()};
}

}  // namespace fp::edit
