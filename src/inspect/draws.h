// Lists draws and dispatches, and describes one with all that it uses.
#pragma once

#include <functional>

#include "inspect/buffer_contents.h"
#include "inspect/json_rows.h"

namespace fp {

struct DrawQuery {
  std::optional<uint64_t> pass;
  std::optional<uint64_t> resource;   // That it binds.
  std::optional<std::string> shader;  // The start of a hash.
  std::optional<std::string> marker;  // Part of the name of any around it, in any letter case.
};

// Each is a row of the view `draws` without `marker` and `state`, with booleans for its flags, plus
// "pipeline_name" and "markers": ["Scene", "Sky"], outermost first.
void for_each_draw(const FrameFile& file, const DrawQuery& query,
                   const std::function<void(const Json&)>& visit);

// The keys of for_each_draw, and:
//  "arguments": {...}, "state": {"viewports": [...], ...} or null,
//  "pipeline_state": {"BlendState": ...}, "input_layout": [...],
//  "shaders": [{"stage": "vs", "hash": "ab12..."}],
//  "bindings": [a row of the view `bindings` without `event`, plus "resource_name"],
//  "checkpoints": [{"id": 4, "kind": "target", "resource": 16, "resource_name": "HDR colour"}]
// `checkpoints` are those of the event and of its pass. A binding of the kind `constant_buffer` or
// `constants` also has "values", as values_json gives them, or null where there is no reflection.
// It then has "words": [1065353216, null], with null for what is unknown.
// DrawRecords and add_binding_origins add their keys too.
// An event that is no draw throws an Error that names the nearest ones.
// With a `command` of an indirect call, the counts and the bindings are that command's.
Json draw_json(const FrameFile& file, uint64_t event,
               std::optional<uint64_t> command = std::nullopt, Redo* redo = nullptr);

// Throws an Error that names the nearest, unless it is a draw or a dispatch.
void require_draw(const FrameFile& file, uint64_t event);

// Of a kind of binding.
inline bool holds_constants(std::string_view kind) {
  return kind == "constants" || kind == "constant_buffer";
}

// As draw_json for many draws of one file, without the bindings' origins.
class DrawReader {
 public:
  explicit DrawReader(const FrameFile& file, Redo* redo = nullptr);
  ~DrawReader();

  Json describe(uint64_t event, std::optional<uint64_t> command = std::nullopt);
  // Only its own row, its states and its shaders.
  Json describe_unbound(uint64_t event);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace fp
