#include "engine/shader_sources.h"

#include "engine/backends.h"
#include "inspect/shaders.h"

namespace fp {

Json sources_json(const FrameFile& file, std::string_view digits) {
  Json all = Json::array();
  Statement row = file.prepare("SELECT blob FROM shaders WHERE hash = ? AND disassembly NOT NULL");
  if (!row.with(find_shader(file, digits)).step()) return all;
  for (const auto& [name, text] : backend_of(file).list(file.blob(row.string(0))).files)
    all.push_back({{"name", name}, {"text", text}});
  return all;
}

}  // namespace fp
