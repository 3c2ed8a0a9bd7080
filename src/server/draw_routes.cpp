// The routes about a draw and the buffers, descriptors and meshes that it uses.
#include "inspect/buffer_rows.h"
#include "inspect/descriptors.h"
#include "inspect/draw_records.h"
#include "inspect/draws.h"
#include "inspect/events.h"
#include "report/mesh_files.h"
#include "server/question.h"

namespace fp {
namespace {

constexpr uint64_t kMostBytes = 256 * kMiB;
constexpr uint64_t kMostDrawnRows = 1000000;
constexpr uint64_t kMostWordedEvents = 1000;

ViewReply describe_draw(Question& question) {
  return json_reply(draw_json(question.file(), question.required("event"),
                              question.optional("command"), question.redo()));
}

ViewReply list_commands(Question& question) {
  return json_reply(
      DrawRecords(question.file())
          .commands(question.required("event"), kShownRecords, question.number("first")));
}

ViewReply word_events(Question& question) {
  const uint64_t from = question.required("from");
  EventReader events(
      question.file(),
      {.from = from, .to = std::min(question.required("to"), from + kMostWordedEvents - 1)});
  ArgumentWords words(question.file());
  Json all = Json::object();
  while (const std::optional<EventInfo> event = events.next())
    all[text("{}", event->id)] = words.of(*event);
  return json_reply(all);
}

ViewReply read_rows(Question& question) {
  BufferQuery query{.checkpoint = question.optional("checkpoint"),
                    .contents = question.optional("contents"),
                    .event = question.optional("event"),
                    .after = question.optional("after"),
                    .command = question.optional("command"),
                    .layout = question.optional<std::string>("layout"),
                    .offset = question.optional("offset"),
                    .first = question.number("first")};
  query.count = question.optional("count").value_or(query.count);
  if (const auto id = question.optional("resource")) query.resource = ObjectId{*id};
  return {"application/json", buffer_rows_json(question.file(), query, question.redo())};
}

ViewReply read_bytes(Question& question) {
  const uint64_t size = question.required("size");
  if (size > kMostBytes) bad_input("size may be at most {}; ask for it in parts", kMostBytes);
  const BufferBytes found =
      BufferContents(question.file(), question.redo())
          .before(question.required("event"), ObjectId{question.required("resource")},
                  question.number("start"), size);
  const auto missing = found.missing.empty()
                           ? std::nullopt
                           : std::optional(missing_write(question.file(), found.missing.back()));
  ViewReply reply = binary_reply(
      question.optional("known") ? Bytes(found.known.begin(), found.known.end()) : found.bytes,
      "Frameproof-Missing", missing_json(missing));
  reply.headers["Frameproof-Unknown-Bytes"] =
      std::to_string(std::count(found.known.begin(), found.known.end(), false));
  return reply;
}

ViewReply list_descriptors(Question& question) {
  SlotPage page{.first = question.number("first")};
  page.count = question.optional("count").value_or(page.count);
  if (const auto array = question.optional<std::string>("array")) {
    const uint64_t event = question.required("event");
    return json_reply(
        array_slots_json(question.file(), event,
                         array_named(DrawReader(question.file()).describe(event), *array), page));
  }
  const std::optional<uint64_t> heap = question.optional("heap");
  return json_reply(heap ? heap_slots_json(question.file(), *heap, question.optional("event"), page)
                         : heaps_json(question.file()));
}

ViewReply describe_mesh(Question& question) {
  const Mesh mesh = read_mesh(question.file(),
                              {.event = question.required("event"),
                               .command = question.optional("command"),
                               .stage = question.optional<std::string>("stage").value_or("in"),
                               .instance = question.optional("instance")},
                              question.redo());
  const std::string form = question.optional<std::string>("as").value_or("rows");
  if (form == "csv") return {"text/csv", mesh_csv(mesh)};
  if (form == "glb")
    return binary_reply(mesh_gltf(mesh, /*binary=*/true), "Frameproof-Replay",
                        provenance_json(mesh.provenance));
  if (form == "geometry") {
    const uint64_t column = question.required("column");
    if (column >= mesh.columns.size()) bad_input("the mesh has no column {}", column);
    return binary_reply(mesh_geometry(mesh, column, kMostDrawnRows), "Frameproof-Replay",
                        provenance_json(mesh.provenance));
  }
  if (form != "rows") bad_input("as takes rows, geometry, csv or glb");
  MeshPage page{.first = question.number("first"), .primitive = question.optional("primitive")};
  page.count = question.optional("count").value_or(page.count);
  if (question.optional("x")) page.pixel = {question.required("x"), question.required("y")};
  return json_reply(mesh_json(mesh, page));
}

}  // namespace

Routes draw_routes() {
  return {{"GET /api/draw", describe_draw},    {"GET /api/commands", list_commands},
          {"GET /api/arguments", word_events}, {"GET /api/buffer", read_rows},
          {"GET /api/bytes", read_bytes},      {"GET /api/descriptors", list_descriptors},
          {"GET /api/mesh", describe_mesh}};
}

}  // namespace fp
