// The Model Context Protocol's messages: those of 2026-07-28, each of which names its version, and
// those of the earlier versions, which start with a handshake.
#pragma once

#include "mcp/call_queue.h"
#include "mcp/toolbox.h"

namespace fp {

constexpr size_t kLongestMessage = kMiB;

class Protocol {
 public:
  // Takes one message for the client. Any thread may call it.
  using Send = std::function<void(const Json&)>;

  Protocol(Toolbox& tools, CallQueue& calls, Send send)
      : tools_(tools), calls_(calls), send_(std::move(send)) {}

  // A call of a tool goes to the queue. All else is answered at once.
  void take(std::string_view line);

 private:
  void take_message(const Json& message, const Send& reply);
  // Empty for a call that was queued.
  std::optional<Json> answer(const Json& id, const std::string& method, const Json& parameters,
                             const Send& reply);
  Json shake_hands(const Json& parameters);
  void queue_call(const Json& id, const Json& parameters, bool is_stateless, const Send& reply);

  Toolbox& tools_;
  CallQueue& calls_;
  Send send_;
  std::string agreed_version_;  // Empty until a handshake.
};

}  // namespace fp
