// The tools about one draw or dispatch: what it is given, and what its shaders do.
#include "engine/shader_sources.h"
#include "inspect/shaders.h"
#include "mcp/tool.h"

namespace fp {
namespace {

constexpr uint64_t kUsualRows = 20;

ToolAnswer show_shader(ToolCall& call) {
  const auto hash = call.question.required<std::string>("hash");
  Json shader = shader_json(call.question.file(), hash);
  shader["files"] = sources_json(call.question.file(), hash);
  return {std::move(shader)};
}

ToolAnswer show_rows(ToolCall& call) {
  call.assume_end();
  call.assume("count", kUsualRows);
  return call.by_route("GET /api/buffer");
}

ToolAnswer show_mesh(ToolCall& call) {
  call.assume("count", kUsualRows);
  return call.by_route("GET /api/mesh");
}

ToolAnswer follow_value(ToolCall& call) {
  const auto has = [&](const char* name) { return call.question.optional(name).has_value(); };
  if (has("byte") ? has("x") || has("y") : !has("x") || !has("y"))
    bad_input("give x and y for a texture, or byte for a buffer");
  call.assume("depth", 1);
  return call.by_route("GET /api/why");
}

}  // namespace

std::vector<Tool> draw_tools() {
  using enum ToolParameter::Type;
  const ToolParameters call_at = {{"event", Count, "A draw or a dispatch", /*required=*/true},
                                  {"command", Count, "One command of it, if it is indirect"}};
  const ToolParameters rows = {{"first", Count, "The first row (0)"},
                               {"count", Count, "How many rows (20)"}};
  return {
      {.name = "draw",
       .about = "Describes a draw or a dispatch: its shaders' hashes, its fixed state, and each "
                "binding. The constants are in the bindings' `values`, with names and types, or "
                "in `words` as raw bits if the shader was stripped.",
       .parameters = call_at,
       .answer = [](ToolCall& call) { return call.by_route("GET /api/draw"); }},
      {.name = "shader",
       .about = "Gives a shader's reflection, its disassembly, and in `files` any source that it "
                "embeds.",
       .parameters = {{"hash", Text, "Its hash, or the first few digits", /*required=*/true}},
       .answer = show_shader},
      {.name = "buffer",
       .about = "Reads a buffer as typed rows, by the reflection of the shader that binds it, or "
                "by `layout`. A value that the capture does not hold is null.",
       .parameters =
           ToolParameters{
               {"resource", Text, "A buffer's id or name. It is as the frame left it, by default."},
               {"checkpoint", Count, "In place of resource: a row of the table `checkpoints`"},
               {"layout", Text, "HLSL members of a row, as 'float3 position; uint id'"},
               {"offset", Count, "The byte at which row 0 starts"}} +
           moment_parameters() + rows,
       .answer = show_rows},
      {.name = "mesh",
       .about = "Lists a draw's vertices, as it reads them or as its shaders hand them on.",
       .parameters = call_at +
                     ToolParameters{{"stage", Text, "in (the default) or out"},
                                    {"instance", Count, "Only this instance"},
                                    {"primitive", Count, "Only the corners of this primitive"}} +
                     rows,
       .answer = show_mesh},
      {.name = "why",
       .about = "Tells which event, thread and instruction last wrote a texel or a buffer's word, "
                "and lists the `inputs` that the value rests on: texels, words, constants and "
                "vertices. An input's `from` is the same answer for it. A NaN is followed back to "
                "the instruction that made it (`first_nan`).",
       .parameters = ToolParameters{{"resource", Text, "An id or a name", /*required=*/true},
                                    {"x", Count, "A texel's column"},
                                    {"y", Count, "A texel's row"},
                                    {"byte", Count, "In place of x and y: a buffer's byte"},
                                    {"depth", Count, "How many writers to follow back (1)"}} +
                     moment_parameters() + part_parameters(),
       .answer = follow_value},
      {.name = "debug",
       .about = "Runs one thread of a shader on the CPU, and lists its inputs, its outputs, and "
                "every step with the values that it gives. `agrees` says whether the GPU's own "
                "run left the same result.",
       .parameters =
           call_at + ToolParameters{{"stage", Text, "vs, hs, ds, gs, ps, cs, as or ms",
                                     /*required=*/true},
                                    {"x", Count, "A pixel's or a thread's x, or a vertex's id",
                                     /*required=*/true},
                                    {"y", Count, "A pixel's or a thread's y (0)"},
                                    {"z", Count, "A thread's z (0)"},
                                    {"instance", Count, "Only in this instance"},
                                    {"primitive", Count, "Only in this primitive"},
                                    {"sample", Count, "The sample of a multisampled target (0)"}},
       .answer = [](ToolCall& call) { return call.by_route("GET /api/debug"); }}};
}

}  // namespace fp
