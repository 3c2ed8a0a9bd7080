#include "d3d12/stored/live_records.h"

namespace fp {

std::expected<CallRecords, std::string> live_records(const Action& action, uint64_t event,
                                                     const Plan& plan, StepSource& source,
                                                     const LiveBytes& live) {
  Objects& objects = action.objects();
  if (action.addressed)
    return read_records(action, kept_records(source, plan, action.number, objects));
  return read_records(action,
                      [&](uint64_t address, uint64_t size) -> std::expected<Bytes, std::string> {
                        Accesses place(objects);
                        place.add_address(address, size, {});
                        std::optional<Bytes> bytes =
                            place.all().empty() ? std::nullopt : live(event, place.all()[0].region);
                        if (!bytes) return std::unexpected("the capture lacks its arguments");
                        return std::move(*bytes);
                      });
}

}  // namespace fp
