#include "vulkan/backend/backend.h"

#include "format/capture_settings.h"
#include "launch/vulkan_layer.h"
#include "rules/rule_files.h"
#include "vulkan/backend/replayer.h"
#include "vulkan/backend/soft_device.h"
#include "vulkan/check/call_check.h"
#include "vulkan/edit/edited_steps.h"
#include "vulkan/replay/coverage.h"
#include "vulkan/replay/device_target.h"
#include "vulkan/replay/lacks.h"
#include "vulkan/replay/pipeline_order.h"
#include "vulkan/shader/read_module.h"
#include "vulkan/soft/soft_replay.h"
#include "vulkan/tables/all_tables.h"

namespace fp::vk {
namespace {

bool is_the_systems(const std::string& runtime) {
  return runtime.empty() || lower_case(runtime) == "system";
}

class VulkanDevice : public Device {
 public:
  explicit VulkanDevice(const RuntimeRequest& request)
      : request_(request),
        runtime_(std::make_shared<Runtime>()),
        adapter_(runtime_->adapter(request.adapter)) {}

  RanOn ran_on() const override {
    RanOn on = vk::ran_on(runtime_->functions, adapter_);
    if (!is_the_systems(request_.runtime)) on.runtime = request_.runtime;
    return on;
  }

  std::set<std::string> lacks(const FrameFile& file, Purpose) override {
    return find_lacks(file, *device_for(file));
  }

  std::unique_ptr<Replayer> load(const FrameFile& file, const Rules& rules) override {
    return make_replayer(
        file, rules, std::make_unique<DeviceTarget>(device_for(file), file), ran_on(),
        {.breadcrumbs = request_.breadcrumbs, .watchdog = std::chrono::seconds(request_.watchdog)});
  }

  std::unique_ptr<Prober> probe(const FrameFile&) override {
    bad_input(
        "work of a Vulkan capture is redone only on the CPU; leave out --runtime, or give "
        "--runtime cpu");
  }

 private:
  // A device has what one capture's had. It keeps its instance, for which a hung one is never let
  // go.
  std::shared_ptr<ReplayDevice> device_for(const FrameFile& file) {
    if (std::exchange(capture_, file.identity()) != capture_ || !device_) {
      device_.reset();
      device_ = {new ReplayDevice(*runtime_, adapter_, file, request_.breadcrumbs),
                 [runtime = runtime_](const ReplayDevice* gone) { delete gone; }};
    }
    return device_;
  }

  RuntimeRequest request_;
  std::shared_ptr<Runtime> runtime_;
  VkPhysicalDevice adapter_;
  Hash capture_;
  std::shared_ptr<ReplayDevice> device_;
};

class Vulkan : public Backend {
  std::string_view api() const override { return kVulkanApi; }
  SealSummary seal(const SealRequest& request) const override {
    return fp::seal(kVulkanTables, request);
  }
  void derive_tables(const FrameFile& file, FrameWriter& tables) const override {
    fp::derive_tables(kVulkanTables, file, tables);
  }
  ir::Listing list(ByteView shader) const override {
    try {
      return read_listed_module(shader, {}).listing;
    } catch (const Error&) {
      return {.disassembly = disassembly_of(shader)};
    }
  }
  Coverage coverage(const FrameFile& file) const override { return coverage_of(file); }
  std::optional<PipelineOrder> pipeline_order(const FrameFile& file,
                                              int64_t pipeline) const override {
    return vk::pipeline_order(file, pipeline);
  }

  CheckedCalls check_calls(const FrameFile& file, const CheckFilter& filter,
                           Findings& findings) const override {
    return checking::check_calls(file, filter, findings);
  }

  CheckedShaders check_shaders(const FrameFile& file, std::span<const int64_t> chosen,
                               std::chrono::seconds time_limit,
                               const Progress& progress) const override {
    return soft::check_shaders(file, chosen, redo::settings_for(file, time_limit), progress);
  }

  void check_rules(const FrameFile* file, const Rules& rules) const override {
    const std::vector<edit::Rule> all = edit::read_rules(rules);
    if (!file || all.empty()) return;
    FileSteps steps(*file);
    const editing::EditedSteps can_be_applied(steps, *file, all);
  }

  bool is_own_runtime(const std::string& runtime) const override {
    return lower_case(runtime).ends_with(".json");
  }

  RuntimeHost host_for(const std::string& runtime) const override {
    RuntimeHost host{.is_windows = false};
    if (!is_cpu(runtime) && !is_the_systems(runtime))
      host.environment = driver_environment(driver_manifest("--runtime", runtime));
    return host;
  }

  std::vector<Adapter> adapters(const std::string& runtime) const override {
    return is_cpu(runtime) ? std::vector{redo::cpu_adapter()} : Runtime().adapters();
  }

  std::unique_ptr<Device> open(const RuntimeRequest& request) const override {
    if (is_cpu(request.runtime)) return std::make_unique<SoftDevice>(request);
    return std::make_unique<VulkanDevice>(request);
  }
};

}  // namespace

const Backend& vulkan_backend() {
  static const Vulkan backend;
  return backend;
}

}  // namespace fp::vk
