// What a DXIL library exports: its shaders, and the subobjects that shape shader tables.
#pragma once

#include <string>

#include "d3d12/shader/root_signature.h"

namespace fp {

struct Library {
  enum class Role : uint8_t {
    Other,
    Identified,  // A ray generation, miss or callable shader, which a table can name.
    Node,
  };

  struct Function {
    std::string name;
    std::string mangled;
    Role role{};
  };

  struct HitGroup {
    std::string name;
    std::vector<std::string> shaders;
  };

  struct Signature {
    std::string name;
    bool local = false;
    RootSignature signature;
  };

  struct Association {
    std::string name;
    std::string subobject;
    std::vector<std::string> exports;
  };

  std::vector<Function> functions;
  std::vector<HitGroup> hit_groups;
  std::vector<Signature> signatures;
  std::vector<Association> associations;
};

// Empty for a container with no RDAT part. Throws an Error for bad input.
Library read_library(ByteView container);

}  // namespace fp
