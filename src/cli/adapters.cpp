// frameproof adapters

#include "cli/replaying.h"
#include "engine/backends.h"
#include "engine/runtime_jobs.h"
#include "format/setting_values.h"
#include "report/output.h"

namespace fp {
namespace {

class Adapters : public Command {
  void declare(Usage& usage) override {
    runtime_.declare(usage);
    std::erase_if(usage.parameters, [](const Parameter& one) { return one.names != "--runtime"; });
    usage.option("--api", "API", api_, "Whose adapters: d3d12 or vulkan");
    usage.json_flag(json_);
    usage.example("adapters");
    usage.example("adapters --api vulkan");
    usage.example("adapters --runtime libvkd3d.so.1");
  }

  ExitCode run() override {
    const RuntimeRequest runtime = runtime_.choice();
    const Backend& backend =
        api_ ? backend_named(read_api("--api", *api_)) : backend_for_runtime(runtime.runtime);
    const std::vector<Adapter> all = Worker(backend, runtime).run(AdaptersJob());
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

  RuntimeFlags runtime_;
  std::optional<std::string> api_;
};

const Registration<Adapters> adapters_registration("adapters",
                                                   "List the adapters that a runtime sees");

}  // namespace
}  // namespace fp
