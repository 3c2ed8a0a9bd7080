// Lists the tools and calls them: checks the arguments, and marks and pages the answer.
#pragma once

#include "mcp/tool.h"

namespace fp {

class Toolbox {
 public:
  // `runtime` is as for a Workbench.
  Toolbox(FileAccess files, const std::optional<RuntimeRequest>& runtime);

  // Any thread may call these four.
  static std::string_view instructions();
  Json list() const;
  const Tool* find(std::string_view name) const;
  // Ends the work that a worker does for the call that runs.
  void stop() { bench_.stop(); }

  // A CallToolResult, also for a failure. The workers end with the thread that calls it.
  Json call(const Tool& tool, const Json& arguments, const std::function<bool()>& is_abandoned);

 private:
  Json answer(const Tool& tool, ViewRequest& request);

  FileAccess files_;
  Workbench bench_;
  std::vector<Tool> tools_;
  // So that the later pages of an answer cost no work.
  Json last_question_;
  ToolAnswer last_answer_;
};

}  // namespace fp
