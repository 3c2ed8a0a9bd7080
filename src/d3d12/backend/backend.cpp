#include "d3d12/backend/backend.h"

#include "d3d12/backend/replayer.h"
#include "d3d12/backend/runtime_place.h"
#include "d3d12/check/call_check.h"
#include "d3d12/edit/edited_steps.h"
#include "d3d12/player/adapter.h"
#include "d3d12/probe/prober.h"
#include "d3d12/replay/lacks.h"
#include "d3d12/replay/pipeline_order.h"
#include "d3d12/replay/uncompared.h"
#include "d3d12/rewrite/hlsl_compiler.h"
#include "d3d12/shader/read_module.h"
#include "d3d12/soft/soft_bench.h"
#include "d3d12/soft/soft_check.h"
#include "d3d12/soft/soft_replay.h"
#include "d3d12/tables/seal.h"
#include "format/setting_values.h"
#include "launch/this_process.h"
#include "redo/cpu_device.h"
#include "redo/cpu_prober.h"

namespace fp {
namespace {

class Direct3dDevice : public Device {
 public:
  explicit Direct3dDevice(const RuntimeRequest& request)
      : request_(request), options_{.dred = request.breadcrumbs}, runtime_(open()) {}

  RanOn ran_on() const override {
    RanOn on{request_.runtime, runtime_.adapter.name, runtime_.adapter.driver, runtime_.sdk};
#ifdef _WIN32
    if (locate_runtime(on.runtime).kind == RuntimePlace::Kind::System)
      on.runtime = system_runtime_name();
#endif
    return on;
  }

  std::set<std::string> lacks(const FrameFile& file, Purpose purpose) override {
    const RanOn here = ran_on();
    return find_lacks(file, device_for(file), purpose,
                      file.meta("runtime") == here.runtime && file.meta("adapter") == here.adapter);
  }

  std::unique_ptr<Replayer> load(const FrameFile& file, const Rules& rules) override {
    return make_replayer(file, rules, std::make_unique<DeviceTarget>(device_for(file)), ran_on(),
                         replay_options());
  }

  std::unique_ptr<Prober> probe(const FrameFile& file) override {
    return probe::make_prober(file, device_for(file), replay_options());
  }

 private:
  ReplayOptions replay_options() const {
    return {.breadcrumbs = request_.breadcrumbs,
            .watchdog = std::chrono::seconds(request_.watchdog)};
  }

  OpenRuntime open() const {
    return open_runtime(locate_runtime(request_.runtime), request_.adapter, options_);
  }

  ID3D12Device* device_for(const FrameFile& file) {
    if (!options_.experimental_shaders && !file.meta(steps::kExperimentalShaders).empty()) {
      options_.experimental_shaders = true;
      runtime_ = {};  // Switching them on would remove a device that is still there.
      runtime_ = open();
    }
    return runtime_.device.get();
  }

  RuntimeRequest request_;
  DeviceOptions options_;
  OpenRuntime runtime_;
};

class SoftDevice : public redo::CpuDevice {
 public:
  using CpuDevice::CpuDevice;

  std::unique_ptr<Replayer> load(const FrameFile& file, const Rules& rules) override {
    return make_replayer(file, rules, std::make_unique<soft::SoftTarget>(settings(file)), ran_on(),
                         {});
  }

  std::unique_ptr<Prober> probe(const FrameFile& file) override {
    return redo::make_prober(soft::make_bench(file, settings(file)));
  }
};

class Direct3d : public Backend {
  std::string_view api() const override { return "d3d12"; }
  SealSummary seal(const SealRequest& request) const override { return fp::seal(request); }
  void derive_tables(const FrameFile& file, FrameWriter& tables) const override {
    fp::derive_tables(file, tables);
  }
  ir::Listing list(ByteView shader) const override {
    return read_listed_module(Container(shader)).listing;
  }
  Coverage coverage(const FrameFile& file) const override { return coverage_of(file); }
  std::optional<PipelineOrder> pipeline_order(const FrameFile& file,
                                              int64_t pipeline) const override {
    return fp::pipeline_order(file, pipeline);
  }

  CheckedCalls check_calls(const FrameFile& file, const CheckFilter& filter,
                           Findings& findings) const override {
    FileSteps steps(file);
    const bool enhanced = file.prepare("SELECT 1 FROM call_names WHERE name = 'Barrier'").step();
    return fp::check_calls(steps, enhanced, filter, findings);
  }

  CheckedShaders check_shaders(const FrameFile& file, std::span<const int64_t> chosen,
                               std::chrono::seconds time_limit,
                               const Progress& progress) const override {
    return soft::check_shaders(file, chosen, redo::settings_for(file, time_limit), progress);
  }

  void check_rules(const FrameFile* file, const Rules& rules) const override {
    const std::vector<edit::Rule> all = edit::read_rules(rules);
    if (!file || all.empty()) return;
    edit::Edits edits(*file, all);
    edits.may_compile = edit::can_compile_hlsl();
    FileSteps steps(*file);
    try {
      const edit::EditedSteps can_be_applied(steps, edits);
    } catch (const edit::NeedsCompiler&) {  // NOLINT(bugprone-empty-catch): the worker will tell.
    }
  }

  RuntimeHost host_for(const std::string& runtime) const override {
    if (is_cpu(runtime)) return {.is_windows = false};
    const RuntimePlace place = locate_runtime(runtime);
    RuntimeHost host{.is_windows = place.kind != RuntimePlace::Kind::Library};
    // Debian's libvkd3d asks for an executable stack, which glibc 2.41 grants only as a process
    // starts.
    const std::string name = place.file.filename().string();
    if (name.starts_with("libvkd3d.so") || name.starts_with("libvkd3d-utils.so")) {
      const std::string others = variable("GLIBC_TUNABLES");
      host.environment["GLIBC_TUNABLES"] =
          others + (others.empty() ? "" : ":") + "glibc.rtld.execstack=2";
    }
    return host;
  }

  std::vector<Adapter> adapters(const std::string& runtime) const override {
    if (is_cpu(runtime)) return {redo::cpu_adapter()};
    return list_adapters(locate_runtime(runtime));
  }
  std::unique_ptr<Device> open(const RuntimeRequest& request) const override {
    if (is_cpu(request.runtime)) return std::make_unique<SoftDevice>(request);
    return std::make_unique<Direct3dDevice>(request);
  }
};

}  // namespace

const Backend& d3d12_backend() {
  static const Direct3d backend;
  return backend;
}

}  // namespace fp
