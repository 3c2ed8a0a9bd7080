#include "mcp/protocol.h"

#include <algorithm>

#include "base/version.h"

namespace fp {
namespace {

constexpr std::string_view kStatelessVersion = "2026-07-28", kVersionWithBatches = "2025-03-26";
constexpr std::array<std::string_view, 4> kHandshakeVersions{"2025-11-25", "2025-06-18",
                                                             kVersionWithBatches, "2024-11-05"};
constexpr const char* kVersionKey = "io.modelcontextprotocol/protocolVersion";
constexpr const char* kCapabilitiesKey = "io.modelcontextprotocol/clientCapabilities";
constexpr int kDeepestMessage = 64;

enum class RpcCode : int16_t {
  ParseError = -32700,
  InvalidRequest = -32600,
  MethodNotFound = -32601,
  InvalidParams = -32602,
  InternalError = -32603,
  UnsupportedVersion = -32022
};

struct RpcError : std::runtime_error {
  RpcError(RpcCode kind, const std::string& message, Json more = {})
      : std::runtime_error(message), code(kind), data(std::move(more)) {}

  RpcCode code;
  Json data;
};

// `id` is null if it could not be read.
Json error_message(const Json& id, const RpcError& error) {
  Json message = {{"jsonrpc", "2.0"}};
  if (!id.is_null()) message["id"] = id;
  message["error"] = {{"code", error.code}, {"message", error.what()}};
  if (!error.data.is_null()) message["error"]["data"] = error.data;
  return message;
}

Json result_message(const Json& id, Json result) {
  return {{"jsonrpc", "2.0"}, {"id", id}, {"result", std::move(result)}};
}

// Null unless `value` is an object that has it.
Json member_of(const Json& value, const char* key) {
  return value.contains(key) ? value[key] : Json();
}

Json own_identity() { return {{"name", "frameproof"}, {"version", tool_version()}}; }
Json own_capabilities() { return {{"tools", Json::object()}}; }

Json all_versions() {
  Json all = Json::array({kStatelessVersion});
  for (const std::string_view version : kHandshakeVersions) all.push_back(version);
  return all;
}

bool is_stateless_request(const Json& parameters) {
  const Json meta = member_of(parameters, "_meta"), version = member_of(meta, kVersionKey);
  if (version.is_null()) return false;
  if (!version.is_string())
    throw RpcError(RpcCode::InvalidParams, text("{} must be a string", kVersionKey));
  const auto& asked = version.get_ref<const std::string&>();
  if (std::ranges::contains(kHandshakeVersions, asked)) return false;
  if (asked != kStatelessVersion) {
    throw RpcError(RpcCode::UnsupportedVersion, "Unsupported protocol version",
                   {{"supported", all_versions()}, {"requested", asked}});
  }
  if (!member_of(meta, kCapabilitiesKey).is_object())
    throw RpcError(RpcCode::InvalidParams, text("_meta lacks the object {}", kCapabilitiesKey));
  return true;
}

Json as_stateless(Json result) {
  result["resultType"] = "complete";
  result["_meta"] = {{"io.modelcontextprotocol/serverInfo", own_identity()}};
  return result;
}

// What is listed depends on how the server was started, so no other may be given it.
Json as_cacheable(Json result) {
  result.update({{"ttlMs", 0}, {"cacheScope", "private"}});
  return as_stateless(std::move(result));
}

}  // namespace

void Protocol::take(std::string_view line) {
  const auto refuse = [&](RpcCode code, const std::string& why) {
    send_(error_message({}, RpcError(code, why)));
  };
  if (line.size() > kLongestMessage)
    return refuse(RpcCode::InvalidRequest,
                  text("a message may have at most {}", size_text(kLongestMessage)));
  if (line.starts_with("\xef\xbb\xbf")) line.remove_prefix(3);
  if (trimmed(line).empty()) return;
  if (nests_deeper_than(kDeepestMessage, line))
    return refuse(RpcCode::InvalidRequest,
                  text("a message may nest at most {} deep", kDeepestMessage));
  const Json message = Json::parse(line, nullptr, false);
  if (message.is_discarded())
    return refuse(RpcCode::ParseError, "that line is not JSON; send each message on one line");
  if (!message.is_array() || message.empty() || agreed_version_ != kVersionWithBatches)
    return take_message(message, send_);

  // The replies go together, once the last call that holds them has ended.
  struct Batch {
    ~Batch() {
      if (!replies.empty()) send(replies);
    }
    Send send;
    Json replies;
    std::mutex mutex;
  };
  const auto batch = std::make_shared<Batch>(send_);
  for (const Json& each : message) {
    take_message(each, [batch](const Json& reply) {
      const std::scoped_lock lock(batch->mutex);
      batch->replies.push_back(reply);
    });
  }
}

void Protocol::take_message(const Json& message, const Send& reply) {
  const Json method = member_of(message, "method"), parameters = member_of(message, "params");
  Json id = member_of(message, "id");
  if (!id.is_string() && !id.is_number_integer()) id = nullptr;
  // The server asks nothing, and to answer an answer could go on for ever.
  if (method.is_null() && (message.contains("result") || message.contains("error"))) return;
  try {
    if (member_of(message, "jsonrpc") != "2.0" || !method.is_string() ||
        (message.contains("id") && id.is_null())) {
      throw RpcError(RpcCode::InvalidRequest,
                     R"(a request is an object with "jsonrpc": "2.0", a method, and a string or )"
                     "an integer as its id");
    }
    if (id.is_null()) {
      if (method == "notifications/cancelled") calls_.cancel(member_of(parameters, "requestId"));
      return;
    }
    if (!parameters.is_null() && !parameters.is_object())
      throw RpcError(RpcCode::InvalidParams, "params must be an object");
    if (std::optional<Json> result = answer(id, method, parameters, reply))
      reply(result_message(id, std::move(*result)));
  } catch (const RpcError& error) {
    reply(error_message(id, error));
  }
}

std::optional<Json> Protocol::answer(const Json& id, const std::string& method,
                                     const Json& parameters, const Send& reply) {
  if (method == "initialize") return shake_hands(parameters);
  const bool is_stateless = is_stateless_request(parameters);
  if (method == "ping") return is_stateless ? as_stateless({}) : Json::object();
  if (method != "server/discover" && method != "tools/list" && method != "tools/call")
    throw RpcError(RpcCode::MethodNotFound, text("there is no method {}, only tools", method));
  if (!is_stateless && agreed_version_.empty()) {
    throw RpcError(RpcCode::InvalidParams, text("send initialize first, or give {} in _meta as {}",
                                                kVersionKey, kStatelessVersion));
  }
  if (method == "server/discover") {
    return as_cacheable({{"supportedVersions", all_versions()},
                         {"capabilities", own_capabilities()},
                         {"instructions", Toolbox::instructions()}});
  }
  if (method == "tools/list") {
    if (!member_of(parameters, "cursor").is_null())
      throw RpcError(RpcCode::InvalidParams, "the list of tools has one page; give no cursor");
    const Json listed = {{"tools", tools_.list()}};
    return is_stateless ? as_cacheable(listed) : listed;
  }
  queue_call(id, parameters, is_stateless, reply);
  return std::nullopt;
}

Json Protocol::shake_hands(const Json& parameters) {
  const Json asked = member_of(parameters, "protocolVersion");
  if (!asked.is_string())
    throw RpcError(RpcCode::InvalidParams, "initialize needs a string as its protocolVersion");
  agreed_version_ = asked.get<std::string>();
  if (!std::ranges::contains(kHandshakeVersions, agreed_version_))
    agreed_version_ = kHandshakeVersions.front();
  return {{"protocolVersion", agreed_version_},
          {"capabilities", own_capabilities()},
          {"serverInfo", own_identity()},
          {"instructions", Toolbox::instructions()}};
}

void Protocol::queue_call(const Json& id, const Json& parameters, bool is_stateless,
                          const Send& reply) {
  const Json name = member_of(parameters, "name"), arguments = member_of(parameters, "arguments");
  if (!name.is_string() || !(arguments.is_null() || arguments.is_object()))
    throw RpcError(RpcCode::InvalidParams, "a call has a name, and an object as its arguments");
  const Tool* const tool = tools_.find(name.get_ref<const std::string&>());
  if (!tool)
    throw RpcError(RpcCode::InvalidParams, text("Unknown tool: {}", name.get<std::string>()));
  const auto work = [=, this](const std::function<bool()>& is_cancelled) {
    Json result = tools_.call(*tool, arguments, is_cancelled);
    if (is_cancelled()) return;
    reply(result_message(id, is_stateless ? as_stateless(std::move(result)) : std::move(result)));
  };
  if (!calls_.add(id, work)) {
    throw RpcError(RpcCode::InternalError,
                   text("{} calls wait already; wait for their answers", CallQueue::kMostWaiting));
  }
}

}  // namespace fp
