#include "seal/shader_table.h"

#include "base/error.h"
#include "base/thread_pool.h"

namespace fp {

ShaderTable::ShaderTable(FrameWriter& file, Disassembler disassembler)
    : file_(file),
      disassembler_(disassembler),
      insert_(
          file.prepare("INSERT INTO shaders (hash, stage, size, order_dependent, blob, reflection)"
                       " VALUES (?1, ?2, ?3, ?4, ?1, ?5)")),
      set_disassembly_(file.prepare("UPDATE shaders SET disassembly = nullif(?, ''),"
                                    " disassembly_error = nullif(?, '') WHERE hash = ?")),
      insert_stage_(file.prepare("INSERT OR IGNORE INTO pipeline_shaders"
                                 " SELECT ?, stage, hash FROM shaders WHERE hash = ?")) {}

void ShaderTable::add(const steps::Shader& shader, uint64_t size,
                      const std::optional<std::string>& reflection) {
  insert_.run(to_hex(shader.hash), shader.stage, size, shader.order_dependent, reflection);
  all_.push_back(shader.hash);
}

void ShaderTable::disassemble() {
  Statement lacks_text =
      file_.prepare("SELECT 1 FROM shaders WHERE hash = ? AND disassembly IS NULL");
  struct Listing {
    Hash hash;
    Bytes bytecode;
    std::string text, why_not;
  };
  constexpr size_t kAtOnce = 64;
  ThreadPool threads;
  for (const auto some : all_ | std::views::chunk(kAtOnce)) {
    std::vector<Listing> all;
    for (const Hash hash : some) {
      if (lacks_text.with(to_hex(hash)).step())
        all.push_back({hash, file_.blob(hash).value_or(Bytes{})});
    }
    threads.for_each(all.size(), [&](size_t i) {
      try {
        all[i].text = disassembler_(all[i].bytecode);
      } catch (const Error& error) {
        all[i].why_not = error.what();
      }
    });
    for (const Listing& each : all)
      set_disassembly_.run(each.text, each.why_not, to_hex(each.hash));
  }
}

}  // namespace fp
