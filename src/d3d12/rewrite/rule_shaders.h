// A rule with the shader that it brings.
#pragma once

#include <variant>

#include "d3d12/rewrite/hlsl_compiler.h"
#include "rules/rule.h"

namespace fp::edit {

struct Edit {
  Rule rule;
  Stage stage{};
  std::variant<Bytes, HlslSource> shader;  // Of a replacement.
};

// `file` has the bytes of a replacement's. `draws` says whether it can select a draw. Throws an
// Error for bad input.
Edit edit_of(const Rule& rule, const std::string& file, bool draws);

// Each source is compiled once for each dialect.
class CompiledShaders {
 public:
  const Bytes& of(const HlslSource& source, const Dialect& dialect);

 private:
  std::map<std::tuple<std::string, std::string, std::string, Stage, Dialect>, Bytes> all_;
};

}  // namespace fp::edit
