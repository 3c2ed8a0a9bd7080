#include "vulkan/stored/respool.h"

#include "format/capture_settings.h"
#include "vulkan/interpret/pipeline.h"

namespace fp::vk {

Respool::Respool(const std::filesystem::path& path, StepSource& source)
    : spool_(path), source_(source) {
  write(steps::Meta{"api", std::string(kVulkanApi)});
}

void Respool::add(const Step& step) {
  objects_.follow(step.body);
  if (const auto* created = step.as<step::Created>()) add_shaders(*objects_.find(created->id));
  std::visit([&](const auto& body) { write(body); }, step.body);
  if (!step.plan()) return;
  for (const Copy& copy : step.plan()->copies) {
    if (is_checkpoint(copy.kind)) continue;
    const std::optional<Bytes> bytes = source_.contents(copy.id);
    bytes ? add_bytes(copy, *bytes) : add_failure(copy, "the original capture lacks these bytes");
  }
}

void Respool::add_shaders(const Object& object) {
  for (const CodePtr& code : object.codes) spool_.append_blob(code->hash, code->bytes);
  if (object.type != VK_OBJECT_TYPE_PIPELINE) return;
  for (const auto& shader : object.facts<Pipeline>().shaders) {
    const auto& [hash, bytes] = *shader->code;
    if (!shaders_.insert(hash).second) continue;
    spool_.append_blob(hash, bytes);
    write(
        steps::Shader{hash, std::string(stage_name(shader->stage)), shader->info.order_dependent});
  }
}

void Respool::add_bytes(const Copy& copy, ByteView bytes) {
  const Hash hash = hash_bytes(bytes);
  spool_.append_blob(hash, bytes);
  write(steps::Data{is_checkpoint(copy.kind), copy.id, hash});
}

void Respool::add_failure(const Copy& copy, std::string why) {
  write(steps::Data{is_checkpoint(copy.kind), copy.id, {}, std::move(why)});
}

void Respool::finish() {
  write(steps::End{});
  spool_.flush();
}

}  // namespace fp::vk
