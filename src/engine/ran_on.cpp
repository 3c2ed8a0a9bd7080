#include "engine/ran_on.h"

#include "base/characters.h"
#include "base/text.h"
#include "store/frame_file.h"

namespace fp {

RanOn captured_on(const FrameFile& file) {
  return {file.meta("runtime"), file.meta("adapter"), file.meta("driver"), file.meta("sdk")};
}

std::string ran_on_text(const RanOn& on) {
  const auto known = [](const std::string& part) { return part.empty() ? "unknown" : part; };
  return text("{}, adapter {}, driver {}{}", known(on.runtime), known(on.adapter), known(on.driver),
              on.sdk.empty() ? "" : ", SDK " + on.sdk);
}

std::string runs_text(const RanOn& captured, const RanOn& replayed) {
  return text("Captured on {}\nReplayed on {}", escaped(ran_on_text(captured)),
              escaped(ran_on_text(replayed)));
}

Json ran_on_json(const RanOn& on) {
  return {{"runtime", on.runtime}, {"adapter", on.adapter}, {"driver", on.driver}, {"sdk", on.sdk}};
}

RanOn ran_on_from(const Json& object) {
  return {object.value("runtime", ""), object.value("adapter", ""), object.value("driver", ""),
          object.value("sdk", "")};
}

}  // namespace fp
