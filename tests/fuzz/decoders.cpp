#include "decoders.h"

#include <unistd.h>

#include <fstream>
#include <map>

#include "d3d12/interpret/marker_text.h"
#include "d3d12/plan/steps.h"
#include "d3d12/shader/library.h"
#include "d3d12/shader/read_module.h"
#include "d3d12/shader/reflection.h"
#include "d3d12/tables/seal.h"
#include "format/spool.h"
#include "rules/rule_parser.h"
#include "small_resources.h"
#include "vulkan/check/call_check.h"
#include "vulkan/shader/read_module.h"
#include "vulkan/tables/all_tables.h"

namespace fp::fuzz {
namespace {

namespace fs = std::filesystem;

bool is_accepted(const auto& decode) {
  try {
    decode();
    return true;
  } catch (const Error& error) {
    if (error.code() != ExitCode::BadInput) throw;
    return false;
  }
}

void calls(ByteView input) {
  api::Arena arena;
  api::Translator untranslated;
  for (ByteReader in(input); !in.done(); arena.release()) {
    const api::Call call = api::decode(in, arena, untranslated);
    api::arguments_json(call.bytes);
    api::pipeline_parts(call);
  }
}

void write_spool(const fs::path& path, ByteView input) {
  constexpr size_t kHeader = sizeof(uint8_t) + sizeof(uint32_t);
  SpoolWriter out(path);
  while (input.size() >= kHeader) {
    ByteReader in(input);
    const auto kind = in.get<uint8_t>();
    const auto size = in.get<uint32_t>();
    if (size > in.rest().size()) break;
    const ByteView bytes = in.take(size);
    out.append(kind, hash_bytes(bytes), bytes);
    is_accepted([&] { steps::upgraded(1, steps::known_kind(kind), {bytes.begin(), bytes.end()}); });
    input = in.rest();
  }
  out.flush();
  std::ofstream(path, std::ios::binary | std::ios::app)
      .write(reinterpret_cast<const char*>(input.data()), std::ssize(input));
}

void with_sealed(const ApiTables& api, ByteView input, void (*use)(const fs::path&)) {
  const struct Folder {
    fs::path path = fs::temp_directory_path() / text("frameproof-fuzz-{}", getpid());
    Folder() { fs::create_directory(path); }
    ~Folder() { fs::remove_all(path); }
  } folder;
  write_spool(folder.path / "in.spool", input);
  seal(api, {folder.path / "in.spool", folder.path / "out.frame"});
  use(folder.path / "out.frame");
}

void spool(ByteView input) {
  with_sealed(kDirect3dTables, input, [](const fs::path&) {});
}

void vulkan(ByteView input) {
  with_sealed(vk::kVulkanTables, input, [](const fs::path& path) {
    Findings findings;
    vk::checking::check_calls(FrameFile(path), {}, findings);
  });
}

void shaders(ByteView input) {
  // One container serves them all, and each refuses the kinds that are not its own.
  is_accepted([&] { read_root_signature(input); });
  is_accepted([&] { read_library(input); });
  is_accepted([&] { read_reflection(input); });
  read_shader(input);
}

void programs(ByteView input) {
  run_on_small_resources(cpu::Shader(read_listed_module(Container(input)), {}));
}

void spirv(ByteView input) {
  is_accepted([&] { vk::disassembly_of(input); });
  is_accepted([&] { vk::single_entry(input, "main", Stage::Compute); });
  is_accepted([&] { vk::read_entry(input, {}); });
  is_accepted([&] { vk::reflection_json(input); });
  run_on_small_resources(cpu::Shader(vk::read_listed_module(input, {}), {}));
}

void markers(ByteView input) {
  ByteReader in(input);
  const auto metadata = in.get<uint32_t>();
  marker_text(metadata, in.rest());
}

void rules(ByteView input) {
  edit::parse_rules({reinterpret_cast<const char*>(input.data()), input.size()}, "rules");
}

}  // namespace

bool accepts(std::string_view decoder, ByteView input) {
  static const std::map<std::string_view, void (*)(ByteView)> kDecoders = {
      {"calls", calls}, {"spool", spool},       {"shaders", shaders}, {"markers", markers},
      {"rules", rules}, {"programs", programs}, {"spirv", spirv},     {"vulkan", vulkan},
  };
  const auto decode = kDecoders.at(decoder);
  return is_accepted([&] { decode(input); });
}

}  // namespace fp::fuzz
