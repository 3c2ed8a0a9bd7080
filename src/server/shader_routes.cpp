// The routes that look into shaders.
#include "engine/shader_sources.h"
#include "inspect/shader_trace.h"
#include "inspect/why.h"
#include "server/question.h"

namespace fp {
namespace {

ViewReply trace_thread(Question& question) {
  const auto small = [&](const std::string& name) {
    return question.optional<uint32_t>(name).value_or(0);
  };
  TraceQuery query{
      .call = {.event = question.required("event"), .command = question.optional("command")},
      .stage = stage_named(question.required<std::string>("stage")),
      .id = {small("x"), small("y"), small("z")},
      .instance = question.optional<uint32_t>("instance"),
      .primitive = question.optional<uint32_t>("primitive"),
      .sample = small("sample"),
      .with_lanes = small("lanes") != 0};
  if (question.optional("resource")) {
    Origins origins(question.file());
    query.target = region_of(origins, question.image());
  }
  return json_reply(trace_json(question.file(), query, question.on_cpu()));
}

ViewReply tell_why(Question& question) {
  WhyQuery query{.byte = question.optional("byte"),
                 .fragments = question.optional<uint32_t>("fragments").value_or(0)};
  query.texel = query.byte
                    ? PixelQuery{.resource = question.image().resource, .moment = question.moment()}
                    : question.pixel();
  query.depth = question.optional("depth").value_or(query.depth);
  return json_reply(why_json(question.file(), query, question.on_cpu()));
}

ViewReply list_sources(Question& question) {
  return json_reply(sources_json(question.file(), question.required<std::string>("hash")));
}

}  // namespace

Routes shader_routes() {
  return {{"GET /api/debug", trace_thread},
          {"GET /api/why", tell_why},
          {"GET /api/source", list_sources}};
}

}  // namespace fp
