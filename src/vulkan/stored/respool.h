// Writes steps as a new spool, with the contents and the shaders that they name.
#pragma once

#include <set>

#include "format/spool.h"
#include "vulkan/stored/stored_objects.h"

namespace fp::vk {

class Respool {
 public:
  Respool(const std::filesystem::path& path, StepSource& source);

  // The bytes of its checkpoints must be added too.
  void add(const Step& step);
  void add_bytes(const Copy& copy, ByteView bytes);
  void add_failure(const Copy& copy, std::string why);
  template <class Typed>
  void write(const Typed& step) {
    const Bytes bytes = packed(step);
    spool_.append(std::to_underlying(Typed::kind), hash_bytes(bytes), bytes);
  }
  void finish();

 private:
  void add_shaders(const Object& object);

  SpoolWriter spool_;
  StepSource& source_;
  StoredObjects objects_{source_};
  std::set<Hash> shaders_;
};

}  // namespace fp::vk
