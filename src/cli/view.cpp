// frameproof view: serves the viewer to a browser on this machine.
#include <array>
#include <limits>

#include "cli/asking.h"
#include "report/output.h"
#include "server/routes.h"
#include "server/system.h"

namespace fp {
namespace {

std::string new_token() {
  std::array<unsigned char, 16> secret{};
  fill_with_secret(secret);
  return hex_text(secret);
}

class View : public Command {
  void declare(Usage& usage) override {
    usage.positional("FILE", captures_, "The captures");
    usage.option("--port", "N", port_, "The port on 127.0.0.1 (default: any that is free)");
    usage.flag("--no-open", no_open_, "Print the address, and start no browser");
    usage.option("--report", "VERIFY.json", report_, "Lay a report of `verify --json` over it");
    usage.option("--times", "RESULT.json", times_, "Show a saved result of `time` on the events");
    redo_.declare(usage);
    usage.example("view game.frame");
    usage.example("view game.frame --runtime system");
    usage.example("view good.frame bad.frame");
    usage.example("view game.frame --report verify.json --port 8080 --no-open");
  }

  ExitCode run() override {
    if (port_ > std::numeric_limits<uint16_t>::max()) {
      bad_input("--port must be from 0 to 65535, not {}", port_);
    }
    std::vector<ViewedFile> files = open_for_viewing(captures_, report_);
    for (const std::filesystem::path& result : times_) attach_times(files, result);
    Workbench bench(std::move(files), redo_.choice());
    const std::string token = new_token();
    const auto answer = [&](const ViewRequest& request) {
      if (request.path.starts_with("/api/")) return answer_api(bench, request);
      return request.method == "GET" ? page_file(request.path, token) : std::nullopt;
    };
    serve_viewer(static_cast<uint16_t>(port_), token, answer, [&](const std::string& url) {
      print_line(url);
      flush_output();
      print_note(!no_open_ && open_in_browser(url)
                     ? "opening that address in your browser; Ctrl-C stops the viewer"
                     : "open that address in a browser; Ctrl-C stops the viewer");
    });
    return ExitCode::Fine;
  }

  std::vector<std::filesystem::path> captures_;
  std::filesystem::path report_;
  std::vector<std::filesystem::path> times_;
  uint32_t port_ = 0;
  bool no_open_ = false;
  RedoFlags redo_;
};

const Registration<View> view_registration("view", "Explore captures in a browser");

}  // namespace
}  // namespace fp
