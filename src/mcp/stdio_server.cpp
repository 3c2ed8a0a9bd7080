#include "mcp/stdio_server.h"

#include <unistd.h>

#include <thread>

#include "launch/process.h"
#include "mcp/answer_pages.h"
#include "mcp/protocol.h"
#include "report/output.h"

namespace fp {
namespace {

// Nothing can end a read, so the thread that reads may outlive the serving, and shares this.
class StdioServer {
 public:
  explicit StdioServer(Toolbox& tools)
      : calls_([&tools] { tools.stop(); }),
        protocol_(tools, calls_, [this](const Json& message) { send(message); }) {}

  // Not through stdio, whose lock a waiting thread would keep from the process's exit.
  void read_lines() {
    std::string line;
    std::array<char, 4096> piece{};
    for (ssize_t size = 0; (size = read(STDIN_FILENO, piece.data(), piece.size())) > 0;) {
      for (const char letter : std::string_view(piece.data(), size)) {
        if (letter == '\n')
          take(std::exchange(line, {}));
        else if (line.size() <= kLongestMessage)
          line += letter;
      }
    }
    take(line);
    calls_.close();
  }

  void run_calls() {
    const Interrupts interrupts;
    calls_.run([&] { return has_ended_ || interrupts.count() > 0; });
    const std::scoped_lock lock(taking_);
    has_ended_ = true;
  }

 private:
  void take(const std::string& line) {
    const std::scoped_lock lock(taking_);
    if (!has_ended_) protocol_.take(line);
  }

  void send(const Json& message) try {
    const std::scoped_lock lock(sending_);
    if (has_ended_) return;
    print_line(ascii_json(message));
    flush_output();
  } catch (const Error&) {
    has_ended_ = true;
  }

  std::mutex taking_, sending_;
  std::atomic<bool> has_ended_ = false;
  CallQueue calls_;
  Protocol protocol_;
};

}  // namespace

void serve_tools(Toolbox& tools) {
  const auto server = std::make_shared<StdioServer>(tools);
  std::thread([server] { server->read_lines(); }).detach();
  server->run_calls();
}

}  // namespace fp
