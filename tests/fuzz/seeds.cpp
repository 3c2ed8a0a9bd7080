// fuzz_seeds FOLDER CAPTURE...: takes captures apart into FOLDER/DECODER, as inputs to start from.
#include <fstream>

#include "d3d12/api/calls.h"
#include "d3d12/stored/respool.h"
#include "d3d12/tables/seal.h"
#include "format/capture_settings.h"
#include "format/spool_reader.h"
#include "store/derived_tables.h"
#include "vulkan/stored/respool.h"

namespace fp {
namespace {

namespace fs = std::filesystem;

class Seeds {
 public:
  explicit Seeds(fs::path folder) : folder_(std::move(folder)) {}

  void add_capture(const FrameFile& file) const {
    if (file.meta("api") == kVulkanApi) return add_vulkan(file);
    for (Statement row = file.prepare("SELECT blob FROM shaders"); row.step();)
      add("shaders", file.blob(row.string(0)));
    FileSteps source(file);
    const fs::path spool = folder_ / "seed.spool";
    Respool respool(spool, source);
    while (const std::optional<Step> step = source.next()) {
      respool.add(*step);
      step->visit([&](const auto& record) {
        if constexpr (requires { record.call; }) add_calls(record.call);
        if constexpr (requires { record.lists; }) {
          for (const steps::List& list : record.lists) add_calls(list.calls);
        }
      });
    }
    respool.finish();
    add_spool("spool", spool);
  }

 private:
  void add_vulkan(const FrameFile& file) const {
    vk::FileSteps source(file);
    const fs::path spool = folder_ / "seed.spool";
    vk::Respool respool(spool, source);
    while (const std::optional<vk::Step> step = source.next()) respool.add(*step);
    respool.finish();
    add_spool("vulkan", spool);
  }

  void add(std::string_view decoder, ByteView bytes) const {
    fs::create_directories(folder_ / decoder);
    std::ofstream(folder_ / decoder / to_hex(hash_bytes(bytes)), std::ios::binary)
        .write(reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes));
  }

  void add_calls(ByteView tape) const {
    api::Arena arena;
    api::Translator untranslated;
    for (ByteReader in(tape); !in.done();) {
      const api::Call call = api::decode(in, arena, untranslated);
      add("calls", call.bytes);
      if (const auto* marker = call.as<api::list::BeginEvent>()) {
        ByteWriter out;
        out.put(marker->Metadata);
        out.put_bytes(view_bytes(marker->pData, marker->Size));
        add("markers", out.view());
      } else if (const auto* root = call.as<api::device::CreateRootSignature>()) {
        add("shaders", view_bytes(root->pBlobWithRootSignature, root->blobLengthInBytes));
      }
    }
  }

  void add_spool(std::string_view decoder, const fs::path& path) const {
    constexpr size_t kLargestUsefulBlob = size_t{8} * 1024;
    ByteWriter out;
    SpoolReader reader(path);
    BlobReader blobs(path);
    while (const std::optional<Chunk> chunk = reader.next()) {
      if (chunk->kind == kBlobChunk && chunk->blob.size > kLargestUsefulBlob) continue;
      const ByteView bytes = blobs.read(chunk->blob).value();
      out.put(static_cast<uint8_t>(chunk->kind));
      pack(out, Bytes(bytes.begin(), bytes.end()));
    }
    add(decoder, out.view());
    fs::remove(path);
  }

  fs::path folder_;
};

}  // namespace
}  // namespace fp

int main(int count, char** words) {
  fp::set_table_deriver(fp::derive_tables);
  for (int i = 2; i < count; ++i) fp::Seeds(words[1]).add_capture(fp::FrameFile(words[i]));
}
