#include "inspect/missing_write.h"

#include "base/text.h"

namespace fp {

std::string MissingWrite::reason() const {
  if (kind == "tile")
    return "its tiles are multisampled, or were mapped over bytes that are not known";
  if (kind == "gap") return text("it may have changed in the gap at event {}", event);
  if (kind == "aliasing") return text("{} {} passed its memory between resources", call, event);
  if (kind == "overlap") return text("{} {} wrote another resource in its memory", call, event);
  if (kind == "discard") return text("{} {} discarded it", call, event);
  return text("no checkpoint holds what {} {} {}", call, event,
              possible ? "may have written" : "wrote");
}

MissingWrite missing_write(const FrameFile& file, const ResourceChange& write) {
  const std::string call = file.call_at(write.event);
  return {.event = write.event,
          .call = call.empty() ? "event" : call,
          .kind = write.kind,
          .possible = write.type == ResourceChange::Type::PossibleWrite};
}

std::string unknown_reason(const std::optional<MissingWrite>& write) {
  return write ? write->reason() : "the capture holds no copy of it by then";
}

Json missing_json(const std::optional<MissingWrite>& write) {
  if (!write) return nullptr;
  return {{"event", write->event},
          {"call", write->call},
          {"kind", write->kind},
          {"possible", write->possible},
          {"reason", write->reason()}};
}

}  // namespace fp
