#include "d3d12/stored/respool.h"

namespace fp {

void Respool::add(const Step& step) {
  std::vector<Copy> copies;
  Bytes stored = step.bytes;
  step.visit([&]<class Typed>(const Typed& body) {
    if constexpr (requires { body.plan; }) {
      copies = body.plan.copies;
      copies.insert(copies.end(), body.plan.records.begin(), body.plan.records.end());
    }
    if constexpr (std::is_same_v<Typed, steps::Submission>) {
      // Only the live run was seen to leave those as they were.
      steps::Submission again = body;
      if (!std::exchange(again.plan.unchanged, {}).empty()) stored = packed(again);
    }
    if constexpr (std::is_same_v<Typed, steps::Created>) {
      for (const Hash hash : shaders_named(body)) add_shader(hash);
    }
  });
  append(std::to_underlying(step.kind), stored);
  for (const Copy& copy : copies) {
    if (is_checkpoint(copy.kind) || copy.kind == CopyKind::Predicate) continue;
    const std::optional<Bytes> bytes = source_.contents(copy.id);
    bytes ? add_bytes(copy, *bytes) : add_failure(copy, "the original capture lacks these bytes");
  }
}

void Respool::add_bytes(const Copy& copy, ByteView bytes) {
  write(steps::Data{is_checkpoint(copy.kind), copy.id, append(kBlobChunk, bytes)});
}

void Respool::add_failure(const Copy& copy, std::string why) {
  write(steps::Data{is_checkpoint(copy.kind), copy.id, {}, std::move(why)});
}

void Respool::finish() {
  write(steps::End{});
  spool_.flush();
}

Hash Respool::append(uint32_t kind, ByteView bytes) {
  const Hash hash = hash_bytes(bytes);
  kind == kBlobChunk ? spool_.append_blob(hash, bytes) : spool_.append(kind, hash, bytes);
  return hash;
}

void Respool::add_shader(Hash hash) {
  if (!shaders_.insert(hash).second) return;
  const Bytes bytecode = source_.shader(hash);

  spool_.append(kBlobChunk, hash, bytecode);
  write(steps::shader_step(*pipeline_shader(hash, bytecode)));
}

}  // namespace fp
