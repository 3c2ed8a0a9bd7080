// One request to a route, with what its parameters name.
#pragma once

#include "base/read_value.h"
#include "inspect/held_image.h"
#include "inspect/pixel_history.h"
#include "server/workbench.h"

namespace fp {

class Question {
 public:
  Question(Workbench& workbench, const ViewRequest& asked) : bench(workbench), request(asked) {}

  template <class T = uint64_t>
  std::optional<T> optional(const std::string& name) const {
    std::optional<T> value;
    const auto found = request.parameters.find(name);
    if (found != request.parameters.end()) read_value(name, found->second, value);
    return value;
  }

  template <class T = uint64_t>
  T required(const std::string& name) const {
    std::optional<T> value = optional<T>(name);
    if (!value) bad_input("{} needs the parameter {}", request.path, name);
    return std::move(*value);
  }

  uint64_t number(const std::string& name) const { return optional(name).value_or(0); }
  std::filesystem::path path(const std::string& name = "file") const {
    return bench.path_of(number(name));
  }

  // Each request opens its capture anew.
  const FrameFile& file();
  // Null unless the request has `redo=1`.
  Redo* redo();
  Redo& on_cpu() { return *(redo_ = bench.on_cpu(file(), request)); }
  std::optional<Moment> moment();
  Moment required_moment();
  ImageSlice image() const;
  PixelQuery pixel();
  // By the id of a copy, or else by a resource and a moment.
  HeldImage held();
  // The same, read in the `format` if there is one. Throws an Error unless it has a copy.
  HeldImage known_image();

  Workbench& bench;
  const ViewRequest& request;

 private:
  std::optional<FrameFile> file_;
  std::unique_ptr<Redo> redo_;
};

using Routes = std::map<std::string, ViewReply (*)(Question&)>;

// Each is keyed as "GET /api/image".
Routes image_routes();
Routes draw_routes();
Routes runtime_routes();
Routes shader_routes();

ViewReply json_reply(const Json& value);
// `about` goes into a header of that name.
ViewReply binary_reply(ByteView bytes, const std::string& header, const Json& about);

}  // namespace fp
