// frameproof mcp: serves questions about captures to an agent, on standard input and output.
#include "cli/asking.h"
#include "mcp/stdio_server.h"

namespace fp {
namespace {

class Mcp : public Command {
  void declare(Usage& usage) override {
    usage.positional("FILE", captures_, "The captures that it may read").required = false;
    usage.option("--folder", "DIR", folder_,
                 "It may read those under this folder too (with no FILE: the current one)");
    usage.option("--output", "DIR", output_, "It may write new images into this folder");
    redo_.declare(usage);
    usage.example("mcp game.frame");
    usage.example("mcp --folder captures --output pictures --runtime system");
  }

  ExitCode run() override {
    if (captures_.empty() && !folder_) folder_ = ".";
    Toolbox tools(FileAccess(captures_, folder_, output_), redo_.choice());
    serve_tools(tools);
    return ExitCode::Fine;
  }

  std::vector<std::filesystem::path> captures_;
  std::optional<std::filesystem::path> folder_, output_;
  RedoFlags redo_;
};

const Registration<Mcp> mcp_registration(
    "mcp", "Serve captures to an agent, by the Model Context Protocol");

}  // namespace
}  // namespace fp
