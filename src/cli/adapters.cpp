// frameproof adapters
#include <nlohmann/json.hpp>

#include "cli/replaying_command.h"
#include "cli/runtime_place.h"

namespace fp {
namespace {

class Adapters : public ReplayingCommand {
  void declare(Usage& usage) override {
    declare_runtime(usage);
    std::erase_if(usage.parameters, [](const Parameter& one) { return one.names != "--runtime"; });
    usage.json_flag(json_);
    usage.example("adapters");
    usage.example("adapters --runtime libvkd3d.so.1");
  }

  ExitCode replay_here() override {
    const std::vector<Adapter> all =
        list_adapters(locate_runtime(runtime_flags().choices()[0].runtime));
    if (all.empty()) runtime_failed("this runtime sees no adapter; is a driver installed?");
    Json list = Json::array();
    Table table({{"number", Align::Right}, {"name"}, {"kind"}, {"id"}, {"driver"}});
    for (size_t number = 0; number < all.size(); ++number) {
      const auto& [name, driver, vendor, device, software] = all[number];
      if (json_) {
        list.push_back({{"number", number},
                        {"name", name},
                        {"software", software},
                        {"vendor_id", vendor},
                        {"device_id", device},
                        {"driver", driver}});
      } else {
        table.add({text("{}", number), name, software ? "software" : "hardware",
                   text("{:04x}:{:04x}", vendor, device), driver});
      }
    }
    json_ ? print_json(list) : table.print();
    return ExitCode::Fine;
  }

  bool json_ = false;
};

const Registration<Adapters> adapters_registration("adapters",
                                                   "List the adapters that a runtime sees");

}  // namespace
}  // namespace fp
