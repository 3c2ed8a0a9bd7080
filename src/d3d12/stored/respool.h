// Writes the steps of a capture as a spool, which seals into a capture of its own.
#pragma once

#include <set>

#include "d3d12/stored/step_source.h"
#include "format/spool.h"

namespace fp {

class Respool {
 public:
  // `source` gives the shaders and the contents that the steps name.
  Respool(const std::filesystem::path& path, StepSource& source) : spool_(path), source_(source) {}

  // With its shaders and contents. Each checkpoint of its plan then needs add_bytes or add_failure.
  void add(const Step& step);
  void add_bytes(const Copy& copy, ByteView bytes);
  void add_failure(const Copy& copy, std::string why);

  template <class Typed>
  void write(const Typed& body) {
    append(std::to_underlying(Typed::kind), packed(body));
  }

  void finish();

 private:
  Hash append(uint32_t kind, ByteView bytes);
  void add_shader(Hash hash);

  SpoolWriter spool_;
  StepSource& source_;
  std::set<Hash> shaders_;
};

}  // namespace fp
