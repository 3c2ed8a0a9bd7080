#include "report/provenance_text.h"

#include <cmath>
#include "inspect/texel_error.h"
#include "model/runtime.h"
#include "report/json_text.h"
#include "report/output.h"

namespace fp {

std::string closeness_text(const Json& replay) {
  const double error = replay["error"];
  return replay["exact"] == true   ? ", bit for bit"
         : error <= kRoundingShare ? ", within rounding"
                                   : text(", to within {:.1f}%", std::ceil(error * 1000) / 10);
}

void print_provenance(const Json& replay) {
  if (replay.is_null()) return;
  const std::string checkpoint = plain_text(replay["checkpoint"]);
  const Json& agrees = replay["agrees"];
  const std::string events = replay["first_event"] == replay["last_event"]
                                 ? text("event {} was", plain_text(replay["last_event"]))
                                 : text("events {} to {} were", plain_text(replay["first_event"]),
                                        plain_text(replay["last_event"]));
  print_note(
      text("{} redone on {}; {}", events,
           replay["runtime"] == kCpuRuntime
               ? "the CPU"
               : text("{}, {}", plain_text(replay["runtime"]), plain_text(replay["adapter"])),
           agrees == true    ? text("the result agrees with the live checkpoint {}{}", checkpoint,
                                 replay["exact"] == true ? "" : closeness_text(replay))
              : agrees == false ? text("the result DIFFERS from the live checkpoint {}, so "
                                          "this may not be what the program had",
                                       checkpoint)
                             : "no live checkpoint can confirm the result"));
  for (const Json& doubt : replay["doubts"]) print_note(plain_text(doubt));
}

ExitCode exit_code_of_answer(const Json& source, const Json& replay) {
  if (source == "unknown") return ExitCode::Incomplete;
  return !replay.is_null() && replay["agrees"] == false ? ExitCode::Difference : ExitCode::Fine;
}

}  // namespace fp
