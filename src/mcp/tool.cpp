#include "mcp/tool.h"

#include "server/routes.h"

namespace fp {

ToolAnswer ToolCall::by_route(const std::string& route) {
  const size_t space = route.find(' ');
  ViewRequest routed = request;
  routed.method = route.substr(0, space);
  routed.path = route.substr(space + 1);
  return {Json::parse(answer_api(question.bench, routed).value().body)};
}

void ToolCall::assume(const std::string& name, uint64_t value) {
  request.parameters.try_emplace(name, std::to_string(value));
}

void ToolCall::assume_end() {
  if (question.optional("resource") && !question.optional("event"))
    assume("after", question.file().count("events"));
}

ToolParameters operator+(ToolParameters first, const ToolParameters& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

ToolParameters moment_parameters() {
  return {{.name = "event", .about = "As this event found it, before it ran"},
          {.name = "after", .about = "As this event left it"},
          {.name = "command", .about = "One command of that event, if it is an indirect call"}};
}

ToolParameters part_parameters() {
  return {{.name = "mip", .about = "The mip level (0)"},
          {.name = "slice", .about = "The slice of an array or a volume (0)"},
          {.name = "plane", .about = "1 for stencil (0)"},
          {.name = "sample", .about = "The sample of a multisampled texture (0)"}};
}

}  // namespace fp
