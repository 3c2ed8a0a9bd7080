#include "inspect/binding_place.h"

#include "base/text.h"
#include "format/capture_settings.h"
#include "ir/push_space.h"

namespace fp {
namespace {

std::string place_in_set(const Json& binding) {
  const auto stage = binding.at("stage").get<std::string>();
  if (binding["slot"].is_null()) return stage + " addresses";
  if (binding["set"].is_null()) return stage + " push constants";
  const Json& element = binding["element"];
  return text("{} set {} binding {}{}{}", stage, binding["set"].dump(), binding["slot"].dump(),
              element.is_null() ? "" : text("[{}]", element.dump()),
              binding["kind"] == "sampler" ? " sampler" : "");
}

}  // namespace

bool binds_by_sets(const FrameFile& file) { return file.meta("api") == kVulkanApi; }

void add_set(Json& binding) {
  if (binding.contains("stage") && binding["stage"].is_null()) return;
  const Json set = binding.at("space") == kPushSpace ? Json() : binding["space"];
  const Json element =
      binding.value("status", Json()) == "array" ? Json() : binding.value("descriptor", Json());
  binding.update({{"set", set}, {"element", element}});
}

std::string binding_place(const Json& binding) {
  const auto kind = binding.at("kind").get<std::string>();
  const Json& slot = binding.at("slot");
  if (binding.at("stage").is_null())
    return slot.is_null() ? kind : text("{} {}", kind, slot.dump());
  if (binding.contains("set")) return place_in_set(binding);
  const char letter = kind.starts_with("constant")                              ? 'b'
                      : kind == "read_only" || kind == "acceleration_structure" ? 't'
                      : kind == "sampler"                                       ? 's'
                                                                                : 'u';
  std::string place = text("{} {}{}", binding.at("stage").get<std::string>(), letter,
                           slot.is_null() ? " heap" : slot.dump());
  if (!slot.is_null() && binding.at("space") != 0)
    place += text(" space{}", binding.at("space").dump());
  return kind == "counter" ? place + " counter" : place;
}

}  // namespace fp
