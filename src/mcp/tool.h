// How a tool declares itself. Its arguments become the parameters of a request to the viewer's
// routes, so that both give the same answers.
#pragma once

#include "mcp/file_access.h"
#include "server/question.h"

namespace fp {

struct ToolParameter {
  enum class Type : uint8_t { Text, Count, Switch };

  std::string name;
  Type type = Type::Count;
  std::string about;
  bool required = false;
};

struct ToolAnswer {
  Json data;
  Bytes png;  // May be empty.
};

struct ToolCall {
  // Asks the route of that name, such as "GET /api/draw".
  ToolAnswer by_route(const std::string& route);
  // For a parameter that the client left out.
  void assume(const std::string& name, uint64_t value);
  // The end of the capture, for a `resource` with no moment.
  void assume_end();

  const FileAccess& files;
  ViewRequest& request;
  Question& question;
};

struct Tool {
  std::string name;
  std::string about;
  // `file` and `page` are added to these.
  std::vector<ToolParameter> parameters;
  ToolAnswer (*answer)(ToolCall&) = nullptr;
  bool reads_a_capture = true;
  bool writes = false;
};

using ToolParameters = std::vector<ToolParameter>;
ToolParameters operator+(ToolParameters first, const ToolParameters& second);

// `event`, `after` and `command`; and `mip`, `slice`, `plane` and `sample`.
ToolParameters moment_parameters();
ToolParameters part_parameters();

std::vector<Tool> frame_tools();
std::vector<Tool> image_tools();
std::vector<Tool> draw_tools();

}  // namespace fp
