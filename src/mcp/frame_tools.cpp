// The tools about whole captures.
#include "engine/failure.h"
#include "inspect/search.h"
#include "mcp/tool.h"
#include "report/reading_json.h"

namespace fp {
namespace {

ToolAnswer list_captures(ToolCall& call) {
  const FileAccess::Listing all = call.files.captures();
  return {{{"files", all.names}, {"truncated", !all.is_whole}}};
}

Json brief_images(const std::vector<CheckpointInfo>& images) {
  Json all = Json::array();
  for (const CheckpointInfo& image : images) {
    all.push_back({{"checkpoint", image.id},
                   {"event", image.event},
                   {"resource", image.resource},
                   {"resource_name", image.resource_name},
                   {"part", subresource_words(image)},
                   {"format", image.format},
                   {"width", image.width},
                   {"height", image.height}});
  }
  return all;
}

ToolAnswer give_overview(ToolCall& call) {
  const FrameFile& file = call.question.file();
  Json all = summary_json(summarise(file));
  all["presented"] = brief_images(list_checkpoints(file, {.kind = "present"}));
  Json& passes = all["passes"] = Json::array();
  for (const PassInfo& pass : list_passes(file)) {
    passes.push_back({{"id", pass.id},
                      {"first_event", pass.first_event},
                      {"last_event", pass.last_event},
                      {"draws", pass.draws},
                      {"markers", pass.markers},
                      {"targets", brief_images(pass.checkpoints)}});
  }
  return {std::move(all)};
}

ToolAnswer run_query(ToolCall& call) {
  call.request.body = call.question.required<std::string>("query");
  return call.by_route("POST /api/sql");
}

ToolAnswer find_text(ToolCall& call) {
  return {search_json(call.question.file(), call.question.required<std::string>("text"), [&] {
    if (call.request.is_abandoned()) throw Interrupted();
  })};
}

}  // namespace

std::vector<Tool> frame_tools() {
  using enum ToolParameter::Type;
  return {
      {.name = "captures",
       .about = "Lists the captures that this server may read, by the names that `file` takes.",
       .answer = list_captures,
       .reads_a_capture = false},
      {.name = "overview",
       .about =
           "Start here. Gives the program, API and GPU, the gaps (what the capture lacks), the "
           "presented images, and each pass with its events, markers and targets.",
       .answer = give_overview},
      {.name = "sql",
       .about =
           "Runs one SQLite SELECT on the capture's tables, to list or count anything. The main "
           "ones: events(id, call, arguments, marker), markers(id, name, parent, first_event, "
           "last_event), draws(event, kind, pass, pipeline, vertices, instances), bindings(event, "
           "kind, stage, slot, name, resource), resources(id, name, dimension, format, width, "
           "height), uses(event, resource, kind, writes), pipelines(id, name, state), "
           "pipeline_shaders(pipeline, stage, shader), barriers, checkpoints and gaps. `SELECT sql "
           "FROM sqlite_schema` shows all. It stops after 10 seconds, or with `truncated` at "
           "100,000 rows.",
       .parameters = {{"query", Text, "One statement that only reads", /*required=*/true}},
       .answer = run_query},
      {.name = "find",
       .about = "Finds markers, resources, pipelines, bindings, constants and calls by part of "
                "their name, and shaders by the start of their hash. Given numbers, such as '0.55' "
                "or '1, 0.5, 0', it finds the constants that hold them and the first draw of each. "
                "A row of the kind `unsearched` says what could not be looked at.",
       .parameters = {{"text", Text, "Part of a name, or a value", /*required=*/true}},
       .answer = find_text},
      {.name = "check",
       .about = "Looks for bad descriptors, missing barriers, NaNs and infinities, and lists up to "
                "1,000 findings, each certain or only possible. No finding is not proof: `gaps`, "
                "`draws_checked_in_part`, `enhanced_barriers` and `run.left_out` say what was "
                "left out.",
       .parameters = {{"run", Switch,
                       "Run every shader on the CPU too, to find reads out of bounds, races and "
                       "the thread that makes a NaN. It is slow on a large frame."}},
       .answer = [](ToolCall& call) { return call.by_route("GET /api/check"); }},
      {.name = "diff",
       .about =
           "Lists what changed from `file` to `other`, in the order of events: calls, "
           "shaders, state, constants and results. The first is usually the cause of the rest.",
       .parameters = {{"other", Text, "The second capture", /*required=*/true}},
       .answer = [](ToolCall& call) { return call.by_route("GET /api/diff"); }}};
}

}  // namespace fp
