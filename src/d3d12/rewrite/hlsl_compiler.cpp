#include "d3d12/rewrite/hlsl_compiler.h"

#include <deque>
#include "base/files.h"
#include "d3d12/rewrite/dxc.h"
#include "d3d12/rewrite/print_header.h"
#include "format/setting_values.h"
#include "rules/rule_files.h"

namespace fp::edit {
namespace {

constexpr uint32_t kUtf8 = 65001;

// It outlives the compiler's use of it, so it counts no references.
template <class Interface>
struct Uncounted : Interface {
  HRESULT STDMETHODCALLTYPE QueryInterface(REFIID, void** out) noexcept override {
    *out = nullptr;
    return E_NOINTERFACE;
  }
  ULONG STDMETHODCALLTYPE AddRef() noexcept override { return 1; }
  ULONG STDMETHODCALLTYPE Release() noexcept override { return 1; }
};

struct IncludedText : Uncounted<ID3DBlob> {
  void* STDMETHODCALLTYPE GetBufferPointer() noexcept override { return text.data(); }
  SIZE_T STDMETHODCALLTYPE GetBufferSize() noexcept override { return text.size(); }
  std::string text;
};

struct Includes : Uncounted<dxc::IncludeHandler> {
  explicit Includes(const HlslSource& of) : main(of) {}

  // The compiler tries one folder after another, and says itself what it did not find.
  HRESULT load_source(const wchar_t* name, ID3DBlob** source) noexcept override try {
    if (files.size() >= kMostIncludes) return E_FAIL;
    std::string found = read_included(main, name);
    files.emplace_back().text = std::move(found);
    *source = &files.back();
    return S_OK;
  } catch (const std::exception&) {
    return E_FAIL;
  }
  const HlslSource& main;
  std::deque<IncludedText> files;
};

}  // namespace

std::string read_included(const HlslSource& source, const std::filesystem::path& file) {
  if (lower_case(file.filename().string()) == "frameproof.hlsli") return std::string(kPrintHeader);
  if (source.includes) source.includes(file);
  return decoded_text(read_file(file, kLargestShader));
}

Bytes compile_to_dxil(const HlslSource& source, const Dialect& dialect) {
  const Com<dxc::Compiler3> compiler = dxc::make_compiler();
  if (!compiler) bad_input("the pipeline is DXIL, so compiling for it needs {}", dxc::kWhereFrom);
  const std::string profile = text("{}_{}", stage_name(source.stage), dialect.dxil_model);
  std::vector<std::wstring> words{source.file.wstring(),
                                  L"-E",
                                  std::filesystem::path(source.entry).wstring(),
                                  L"-T",
                                  {profile.begin(), profile.end()}};
  if (dialect.has_16_bit_types) words.emplace_back(L"-enable-16bit-types");
  std::vector<const wchar_t*> arguments;
  arguments.reserve(words.size());
  for (const std::wstring& word : words) arguments.push_back(word.c_str());

  Includes includes(source);
  const dxc::Buffer buffer{source.text.data(), source.text.size(), kUtf8};
  Com<dxc::OperationResult> result;
  Com<ID3DBlob> code, messages;
  HRESULT status = compiler->compile(&buffer, arguments.data(), arguments.size(), &includes,
                                     dxc::kOperationResult, result.out());
  if (result) {
    result->get_status(&status);
    result->get_result(code.out());
    result->get_errors(messages.out());
  }
  if (FAILED(status) || !code) {
    bad_input("{} does not compile as {}:\n{}", source.file.string(), profile,
              trimmed(dxc::text_in(messages.get())));
  }
  const ByteView bytes = view_bytes(code->GetBufferPointer(), code->GetBufferSize());
  return {bytes.begin(), bytes.end()};
}

}  // namespace fp::edit
