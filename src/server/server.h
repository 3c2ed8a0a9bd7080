// The viewer's HTTP server, which answers only the user who started it.
#pragma once

#include <functional>
#include <map>

#include "base/hash.h"

namespace fp {

struct ViewRequest {
  std::string method;
  std::string path;
  std::map<std::string, std::string> parameters;
  std::string body;
  std::function<bool()> is_abandoned;  // Whether its client has left. It is cheap.
};

struct ViewReply {
  std::string type;
  std::string body;
  std::map<std::string, std::string> headers;
};

// Empty if there is no such route. Many threads call it at once. An Error that it throws is sent.
using ViewHandler = std::function<std::optional<ViewReply>(const ViewRequest&)>;

// Listens on loopback until the process is interrupted, and then returns. Port 0 takes any free
// one. Only a request that carries `token` reaches `handler`. `listening` gets the page's URL.
void serve_viewer(uint16_t port, const std::string& token, const ViewHandler& handler,
                  const std::function<void(const std::string& url)>& listening);

}  // namespace fp
