#include "server/question.h"

#include "inspect/reading_formats.h"

namespace fp {

const FrameFile& Question::file() { return file_ ? *file_ : file_.emplace(path()); }

Redo* Question::redo() {
  if (!redo_ && number("redo") != 0) redo_ = bench.redo(number("file"), file(), request);
  return redo_.get();
}

std::optional<Moment> Question::moment() {
  return given_moment(file(), optional("event"), optional("after"), optional("command"));
}

Moment Question::required_moment() {
  const std::optional<Moment> given = moment();
  if (!given) bad_input("{} needs the parameter event or after", request.path);
  return *given;
}

ImageSlice Question::image() const {
  return {.resource = ObjectId{required("resource")},
          .mip = number("mip"),
          .slice = number("slice"),
          .plane = number("plane")};
}

PixelQuery Question::pixel() {
  const ImageSlice slice = image();
  return {.resource = slice.resource,
          .x = required("x"),
          .y = required("y"),
          .mip = slice.mip,
          .slice = slice.slice,
          .plane = slice.plane,
          .sample = number("sample"),
          .moment = moment(),
          .format = optional<std::string>("format")};
}

HeldImage Question::held() {
  if (optional("resource")) {
    Origins origins(file(), required_moment().event);
    return held_image(origins, required_moment(), image(), redo());
  }
  const std::optional<uint64_t> contents = optional("contents");
  return {.copy = contents ? find_contents(file(), *contents)
                           : find_checkpoint(file(), CheckpointId{required("checkpoint")}),
          .z = number("z")};
}

HeldImage Question::known_image() {
  HeldImage found = held();
  if (!found.copy) unknowable("the image is unknown: {}", found.reason());
  if (const auto format = optional<std::string>("format")) read_as(*found.copy, *format);
  return found;
}

ViewReply json_reply(const Json& value) {
  return {"application/json", value.dump(-1, ' ', false, Json::error_handler_t::replace)};
}

ViewReply binary_reply(ByteView bytes, const std::string& header, const Json& about) {
  return {"application/octet-stream",
          {reinterpret_cast<const char*>(bytes.data()), bytes.size()},
          {{header, about.dump(-1, ' ', true, Json::error_handler_t::replace)}}};
}

}  // namespace fp
