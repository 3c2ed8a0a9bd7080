#include "server/server.h"

#include <httplib.h>

#include <algorithm>
#include <memory>

#include <chrono>
#include "base/error.h"
#include "engine/failure.h"
#include "launch/process.h"

namespace fp {
namespace {

constexpr const char* kLoopback = "127.0.0.1";
constexpr const char* kPlainText = "text/plain; charset=utf-8";
constexpr size_t kLargestBody = size_t{1} << 20;
constexpr std::chrono::milliseconds kWatchPeriod{20};
// Requests that wait for the runtime must leave room for the one that stops it.
constexpr size_t kThreads = 32;

// Takes the same time wherever the two differ.
bool is_same_secret(std::string_view given, std::string_view secret) {
  if (given.size() != secret.size()) return false;
  int difference = 0;
  for (size_t i = 0; i < secret.size(); ++i) difference |= given[i] ^ secret[i];
  return difference == 0;
}

// Another name means that a foreign page had its own name resolved to this machine. The port is
// free to differ, as it does through an SSH tunnel.
bool is_loopback_host(std::string_view host) {
  const size_t colon = std::min(host.find(':'), host.size());
  const std::string_view name = host.substr(0, colon);
  return (name == kLoopback || name == "localhost") &&
         host.find_first_not_of("0123456789", colon + 1) == std::string_view::npos;
}

std::optional<std::string> why_refused(const httplib::Request& request, const std::string& token) {
  const std::string host = request.get_header_value("Host");
  if (!is_loopback_host(host)) return "the viewer answers only to 127.0.0.1 and localhost";
  if (request.has_header("Origin") && request.get_header_value("Origin") != "http://" + host) {
    return "the viewer answers only to its own page";
  }
  if (!is_same_secret(request.get_param_value("token"), token)) {
    return "the token is missing, or is that of another run; open the address that "
           "`frameproof view` printed";
  }
  return std::nullopt;
}

// A provider, since httplib would otherwise spend far longer compressing than loopback saves.
void send(httplib::Response& response, ViewReply reply) {
  for (const auto& [name, value] : reply.headers) response.set_header(name, value);
  const auto body = std::make_shared<std::string>(std::move(reply.body));
  if (body->empty()) return;
  response.set_content_provider(body->size(), reply.type,
                                [body](size_t offset, size_t length, httplib::DataSink& sink) {
                                  return sink.write(body->data() + offset, length);
                                });
}

void send_error(httplib::Response& response, int status, const std::string& message) {
  response.status = status;
  send(response, {kPlainText, message});
}

// Asking the socket takes a system call, so it is done only now and then.
std::function<bool()> departure_of(const httplib::Request& request, const Interrupts& interrupts) {
  using Clock = std::chrono::steady_clock;
  return [&, next = Clock::time_point(), left = false]() mutable {
    if (left || Clock::now() < next) return left;
    next = Clock::now() + kWatchPeriod;
    return left = interrupts.count() > 0 || request.is_connection_closed();
  };
}

void answer(const ViewHandler& handler, const Interrupts& interrupts,
            const httplib::Request& request, httplib::Response& response) {
  try {
    std::optional<ViewReply> reply = handler({request.method,
                                              request.path,
                                              {request.params.begin(), request.params.end()},
                                              request.body,
                                              departure_of(request, interrupts)});
    if (!reply) {
      return send_error(response, httplib::NotFound_404,
                        text("there is no route {} {}", request.method, request.path));
    }
    send(response, std::move(*reply));
  } catch (const Error& error) {
    send_error(response, httplib::BadRequest_400, error.what());
  } catch (const Interrupted&) {
    send_error(response, httplib::Conflict_409, "the work was stopped");
  } catch (const std::exception& error) {
    send_error(response, httplib::InternalServerError_500, error.what());
  }
}

// httplib's own options would let a second process share the port.
void keep_port_private(socket_t socket) {
#ifdef _WIN32
  constexpr int kOption = SO_EXCLUSIVEADDRUSE;
#else
  constexpr int kOption = SO_REUSEADDR;  // Only so that a port that was just closed can be used.
#endif
  const int on = 1;
  setsockopt(socket, SOL_SOCKET, kOption, reinterpret_cast<const char*>(&on), sizeof(on));
}

}  // namespace

void serve_viewer(uint16_t port, const std::string& token, const ViewHandler& handler,
                  const std::function<void(const std::string& url)>& listening) {
  const Interrupts interrupts;
  httplib::Server server;
  server.new_task_queue = [] { return new httplib::ThreadPool(kThreads); };
  server.set_socket_options(keep_port_private);
  server.set_tcp_nodelay(true);
  server.set_payload_max_length(kLargestBody);
  // The body of a refused request is never read, and must not be taken for the next request.
  server.set_keep_alive_max_count(1);
  server.set_default_headers(
      {{"Content-Security-Policy",
        "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
        "img-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"},
       {"Cross-Origin-Resource-Policy", "same-origin"},
       {"Cross-Origin-Opener-Policy", "same-origin"},
       {"X-Content-Type-Options", "nosniff"},
       {"Referrer-Policy", "same-origin"},
       {"Cache-Control", "no-store"}});

  server.set_pre_routing_handler([&](const httplib::Request& request, httplib::Response& response) {
    const std::optional<std::string> refusal = why_refused(request, token);
    if (!refusal) return httplib::Server::HandlerResponse::Unhandled;
    send_error(response, httplib::Forbidden_403, *refusal);
    return httplib::Server::HandlerResponse::Handled;
  });
  const auto route = [&](const httplib::Request& request, httplib::Response& response) {
    answer(handler, interrupts, request, response);
  };
  server.Get(".*", route).Post(".*", route);

  const int bound = port == 0                              ? server.bind_to_any_port(kLoopback)
                    : server.bind_to_port(kLoopback, port) ? port
                                                           : -1;
  if (bound < 0) {
    bad_input(
        "cannot listen on {}:{}: the port is in use or not allowed; leave out --port to "
        "take a free one",
        kLoopback, port);
  }
  listening(text("http://{}:{}/?token={}", kLoopback, bound, token));
  // Ending in order lets a worker and the edited captures go too.
  const std::jthread watcher([&](const std::stop_token& ended) {
    for (; !ended.stop_requested(); std::this_thread::sleep_for(kWatchPeriod)) {
      if (interrupts.count() > 0 && server.is_running()) return server.stop();
    }
  });
  if (!server.listen_after_bind()) runtime_failed("the viewer's server stopped listening");
}

}  // namespace fp
