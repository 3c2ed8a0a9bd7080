#include "server/routes.h"

#include <cmath>
#include <cstring>

#include "base/error.h"
#include "base/read_value.h"
#include "engine/check_report.h"
#include "inspect/buffer_rows.h"
#include "inspect/capture_diff.h"
#include "inspect/draws.h"
#include "inspect/held_image.h"
#include "inspect/pixel_history.h"
#include "inspect/reading_formats.h"
#include "inspect/texel_image.h"
#include "inspect/user_query.h"

namespace fp {
namespace {

constexpr QueryLimits kQueryLimits{.time = std::chrono::seconds(10), .value_bytes = 16 * kMiB};
constexpr size_t kMostRows = 100000;
constexpr size_t kLongestRows = 64 * kMiB;
constexpr uint64_t kMostBytes = 256 * kMiB;
constexpr uint64_t kMostChanges = 1000;
constexpr uint64_t kMostFindings = 1000;
constexpr size_t kTexelBytes = 16;
constexpr const char* kJson = "application/json";
constexpr const char* kBinary = "application/octet-stream";

class Question {
 public:
  Question(const std::vector<ViewedFile>& files, const ViewRequest& request)
      : files(files), request(request) {}

  template <class T = uint64_t>
  std::optional<T> optional(const std::string& name) const {
    std::optional<T> value;
    const auto found = request.parameters.find(name);
    if (found != request.parameters.end()) read_value(name, found->second, value);
    return value;
  }

  uint64_t required(const std::string& name) const {
    const std::optional<uint64_t> value = optional(name);
    if (!value) bad_input("{} needs the parameter {}", request.path, name);
    return *value;
  }

  const std::filesystem::path& path(const std::string& name = "file") const {
    const uint64_t index = optional(name).value_or(0);
    if (index >= files.size()) {
      bad_input("there is no capture {}; they count from 0 to {}", index, files.size() - 1);
    }
    return files[index].path;
  }

  const std::vector<ViewedFile>& files;
  const ViewRequest& request;
};

std::string reply_text(const Json& value) {
  return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

ViewReply list_files(const Question& question) {
  Json files = Json::array();
  for (const ViewedFile& file : question.files) {
    files.push_back({{"name", file.path.filename().string()},
                     {"path", file.path.string()},
                     {"report", Json::parse(file.report)},
                     {"times", Json::parse(file.times)}});
  }
  return {kJson, reply_text(files)};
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

ViewReply run_sql(const Question& question) {
  UserQuery query(question.path(), question.request.body);
  query.limit(kQueryLimits);
  std::string body = R"({"columns":)" + reply_text(query.columns()) + R"(,"rows":[)";
  std::optional<std::vector<SqlValue>> row = query.next();
  for (size_t count = 0; row && count < kMostRows && body.size() < kLongestRows; ++count) {
    Json values = Json::array();
    for (const SqlValue& value : *row) values.push_back(exact_json(value));
    body += (count ? "," : "") + reply_text(values);
    row = query.next();
  }
  body += text(R"(],"truncated":{}}})", row.has_value());
  return {kJson, std::move(body)};
}

// Keeps the texel at the middle of each block, so every value is still an exact one.
void shrink(TexelImage& image, uint64_t longest_side) {
  const uint64_t side = std::max(image.width, image.height);
  if (side <= longest_side) return;
  const uint64_t width = std::max<uint64_t>(image.width * longest_side / side, 1);
  const uint64_t height = std::max<uint64_t>(image.height * longest_side / side, 1);
  Bytes rgba(width * height * kTexelBytes);
  for (uint64_t y = 0; y < height; ++y) {
    const uint64_t row = (2 * y + 1) * image.height / (2 * height);
    for (uint64_t x = 0; x < width; ++x) {
      const uint64_t from = row * image.width + (2 * x + 1) * image.width / (2 * width);
      std::memcpy(&rgba[(y * width + x) * kTexelBytes], &image.rgba[from * kTexelBytes],
                  kTexelBytes);
    }
  }
  image.width = static_cast<uint32_t>(width);
  image.height = static_cast<uint32_t>(height);
  image.rgba = std::move(rgba);
}

std::string as_string(const Bytes& bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

CheckpointInfo asked_copy(const FrameFile& file, const Question& question) {
  const std::optional<uint64_t> contents = question.optional("contents");
  return contents
             ? find_contents(file, *contents)
             : find_checkpoint(file, static_cast<CheckpointId>(question.required("checkpoint")));
}

ViewReply list_formats(const Question& question) {
  const CheckpointInfo copy = asked_copy(FrameFile(question.path()), question);
  return {kJson, reply_text({{"viewed_as", copy.viewed_as}, {"family", typed_formats(copy)}})};
}

ViewReply find_image(const Question& question) {
  const FrameFile file(question.path());
  const auto moment = given_moment(file, question.optional("event"), question.optional("after"));
  if (!moment) bad_input("{} needs the parameter event or after", question.request.path);
  const ImageSlice image{.resource = static_cast<ObjectId>(question.required("resource")),
                         .mip = question.optional("mip").value_or(0),
                         .slice = question.optional("slice").value_or(0),
                         .plane = question.optional("plane").value_or(0)};
  Origins origins(file);
  return {kJson, reply_text(held_image_json(held_image(origins, *moment, image)))};
}

ViewReply read_image(const Question& question) {
  const FrameFile file(question.path());
  CheckpointInfo copy = asked_copy(file, question);
  if (const auto format = question.optional<std::string>("format")) read_as(copy, *format);
  TexelImage image = decode_image(file, copy, question.optional("z").value_or(0),
                                  question.optional("sample").value_or(0));
  if (const std::optional<uint64_t> fit = question.optional("fit")) shrink(image, *fit);
  const Json shape{{"width", image.width},
                   {"height", image.height},
                   {"type", image.type == TexelType::Float32  ? "float32"
                            : image.type == TexelType::Uint32 ? "uint32"
                                                              : "int32"},
                   {"format", copy.format},
                   {"channels", image.channels},
                   {"srgb", image.srgb},
                   {"depth", image.depth}};
  return {kBinary, as_string(image.rgba), {{"Frameproof-Image", reply_text(shape)}}};
}

ViewReply follow_pixel(const Question& question) {
  const FrameFile file(question.path());
  const PixelQuery query{
      .resource = static_cast<ObjectId>(question.required("resource")),
      .x = question.required("x"),
      .y = question.required("y"),
      .mip = question.optional("mip").value_or(0),
      .slice = question.optional("slice").value_or(0),
      .plane = question.optional("plane").value_or(0),
      .sample = question.optional("sample").value_or(0),
      .moment = given_moment(file, question.optional("event"), question.optional("after")),
      .format = question.optional<std::string>("format")};
  return {kJson, pixel_history_json(pixel_history(file, query))};
}

ViewReply describe_draw(const Question& question) {
  return {kJson, reply_text(draw_json(FrameFile(question.path()), question.required("event")))};
}

ViewReply read_rows(const Question& question) {
  BufferQuery query{.checkpoint = question.optional("checkpoint"),
                    .contents = question.optional("contents"),
                    .event = question.optional("event"),
                    .after = question.optional("after"),
                    .layout = question.optional<std::string>("layout"),
                    .offset = question.optional("offset"),
                    .first = question.optional("first").value_or(0)};
  query.count = question.optional("count").value_or(query.count);
  if (const auto id = question.optional("resource")) query.resource = static_cast<ObjectId>(*id);
  return {kJson, buffer_rows_json(FrameFile(question.path()), query)};
}

ViewReply read_bytes(const Question& question) {
  const uint64_t size = question.required("size");
  if (size > kMostBytes) bad_input("size may be at most {}; ask for it in parts", kMostBytes);
  const FrameFile file(question.path());
  const BufferBytes found = BufferContents(file).before(
      question.required("event"), static_cast<ObjectId>(question.required("resource")),
      question.optional("start").value_or(0), size);
  const auto unknown = std::count(found.known.begin(), found.known.end(), false);
  const auto missing = found.missing.empty()
                           ? std::nullopt
                           : std::optional(missing_write(file, found.missing.back()));
  return {kBinary,
          question.optional("known") ? std::string(found.known.begin(), found.known.end())
                                     : as_string(found.bytes),
          {{"Frameproof-Unknown-Bytes", std::to_string(unknown)},
           {"Frameproof-Missing",
            missing_json(missing).dump(-1, ' ', true, Json::error_handler_t::replace)}}};
}

ViewReply compare_files(const Question& question) {
  const FrameFile file(question.path());
  return {kJson, reply_text(diff_json(file, FrameFile(question.path("other")), kMostChanges))};
}

ViewReply run_checks(const Question& question) {
  return {kJson, reply_text(check_report(FrameFile(question.path()), {}, kMostFindings))};
}

}  // namespace

std::optional<ViewReply> answer_api(const std::vector<ViewedFile>& files,
                                    const ViewRequest& request) {
  static const std::map<std::string, ViewReply (*)(const Question&)> routes{
      {"GET /api/files", list_files},     {"POST /api/sql", run_sql},
      {"GET /api/image", read_image},     {"GET /api/pixel", follow_pixel},
      {"GET /api/draw", describe_draw},   {"GET /api/buffer", read_rows},
      {"GET /api/bytes", read_bytes},     {"GET /api/diff", compare_files},
      {"GET /api/check", run_checks},     {"GET /api/held", find_image},
      {"GET /api/formats", list_formats},
  };
  const auto route = routes.find(request.method + " " + request.path);
  if (route == routes.end()) return std::nullopt;
  return route->second({files, request});
}

}  // namespace fp
