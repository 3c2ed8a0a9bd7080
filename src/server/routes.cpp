#include "server/routes.h"

#include <cmath>

#include "engine/check_report.h"
#include "inspect/capture_diff.h"
#include "inspect/pixel_history.h"
#include "inspect/user_query.h"
#include "server/question.h"

namespace fp {
namespace {

constexpr std::chrono::seconds kLongestQuery{10};
constexpr int kLargestValue = 16 * kMiB;
constexpr size_t kMostRows = 100000;
constexpr size_t kLongestRows = 64 * kMiB;
constexpr uint64_t kMostChanges = 1000;
constexpr uint64_t kMostFindings = 1000;

ViewReply list_files(Question& question) {
  Json files = Json::array();
  for (const ViewedFile& file : question.bench.files()) {
    files.push_back({{"name", file.path.filename().string()},
                     {"path", file.path.string()},
                     {"report", Json::parse(file.report)},
                     {"times", Json::parse(file.times)}});
  }
  return json_reply(files);
}

// Text stands for a number that JavaScript would round, or that JSON cannot spell.
Json exact_json(const SqlValue& value) {
  constexpr int64_t kLargestExact = int64_t{1} << 53;
  if (const auto* const integer = std::get_if<int64_t>(&value)) {
    const bool exact = -kLargestExact <= *integer && *integer <= kLargestExact;
    return exact ? Json(*integer) : Json(std::to_string(*integer));
  }
  if (const auto* const real = std::get_if<double>(&value)) {
    return std::isfinite(*real) ? Json(*real) : Json(channel_text(*real, false));
  }
  const auto* const string = std::get_if<std::string>(&value);
  return string ? Json(*string) : Json();
}

ViewReply run_sql(Question& question) {
  UserQuery query(question.path(), question.request.body);
  query.limit({.time = kLongestQuery,
               .value_bytes = kLargestValue,
               .is_abandoned = question.request.is_abandoned});
  std::string body = R"({"columns":)" + json_reply(query.columns()).body + R"(,"rows":[)";
  std::optional<std::vector<SqlValue>> row = query.next();
  for (size_t count = 0; row && count < kMostRows && body.size() < kLongestRows; ++count) {
    Json values = Json::array();
    for (const SqlValue& value : *row) values.push_back(exact_json(value));
    body += (count ? "," : "") + json_reply(values).body;
    row = query.next();
  }
  body += text(R"(],"truncated":{}}})", row.has_value());
  return {"application/json", std::move(body)};
}

ViewReply compare_files(Question& question) {
  const auto end_if_abandoned = [&] {
    if (question.request.is_abandoned()) throw Interrupted();
  };
  return json_reply(diff_json(question.file(), FrameFile(question.path("other")), kMostChanges,
                              end_if_abandoned));
}

ViewReply run_checks(Question& question) {
  const auto run_shaders = [&](const CheckJob& job) {
    return question.bench.check_on_cpu(question.file(), job, question.request);
  };
  return json_reply(
      check_report(question.file(), {}, kMostFindings,
                   question.number("run") != 0 ? ShaderRunner(run_shaders) : nullptr));
}

Routes all_routes() {
  Routes all{{"GET /api/files", list_files},
             {"POST /api/sql", run_sql},
             {"GET /api/diff", compare_files},
             {"GET /api/check", run_checks}};
  for (Routes more : {image_routes(), draw_routes(), runtime_routes(), shader_routes()})
    all.merge(more);
  return all;
}

}  // namespace

std::optional<ViewReply> answer_api(Workbench& bench, const ViewRequest& request) {
  static const Routes routes = all_routes();
  const auto route = routes.find(request.method + " " + request.path);
  if (route == routes.end()) return std::nullopt;
  Question question(bench, request);
  return route->second(question);
}

}  // namespace fp
