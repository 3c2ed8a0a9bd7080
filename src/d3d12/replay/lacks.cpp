#include "d3d12/replay/lacks.h"

#include <functional>

#include "base/error.h"
#include "d3d12/api/call_interfaces.h"
#include "d3d12/player/indirect_trial.h"
#include "d3d12/replay/claims.h"
#include "d3d12/replay/replayed_objects.h"

namespace fp {
namespace {

using MissingCalls = std::map<api::CallId, const char*>;  // With the interface of each.

MissingCalls missing_calls(IUnknown* object, std::span<const api::CallInterface> calls) {
  MissingCalls missing;
  std::map<std::string_view, bool> has;
  for (const auto& [call, name, iid] : calls) {
    const auto [known, is_new] = has.try_emplace(name);
    if (is_new) known->second = SUCCEEDED(object->QueryInterface(iid, Com<IUnknown>().out()));
    if (!known->second) missing[call] = name;
  }
  return missing;
}

class LackSurvey {
 public:
  LackSurvey(const FrameFile& file, ID3D12Device* device)
      : file_(file), device_(device), source_(file), trials_(device, source_) {}

  std::set<std::string> run(Purpose purpose, bool ran_here) {
    survey_list_calls();
    survey_resources();
    survey_pipelines();
    if (purpose == Purpose::Replay) survey_command_signatures(ran_here);
    return lacks_;
  }

 private:
  template <class Typed>
  void for_each(const std::function<void(const Typed&)>& use) const {
    StoredSteps rows(file_, std::to_underlying(Typed::kind));
    while (std::optional<StoredStep> row = rows.next())
      use(unpacked<Typed>(step_from(file_.format(), std::move(*row)).bytes));
  }

  api::Call decode(ByteReader& in) {
    arena_.release();
    return api::decode(in, arena_, untranslated_);
  }

  bool note_if_missing(const MissingCalls& missing, api::CallId call) {
    const auto found = missing.find(call);
    if (found != missing.end())
      lacks_.insert(text("{}, for {}", found->second, api::call_name(call)));
    return found != missing.end();
  }

  bool can_make(const auto& body) {
    try {
      trials_.add(body);
      return true;
    } catch (const Error& error) {
      if (error.code() != ExitCode::RuntimeFailed) throw;
      return false;
    }
  }

  void survey_list_calls() {
    constexpr auto kType = D3D12_COMMAND_LIST_TYPE_DIRECT;
    Com<ID3D12CommandAllocator> allocator;
    Com<ID3D12GraphicsCommandList> list;
    check(device_->CreateCommandAllocator(kType, allocator.iid(), allocator.out()),
          "making a command allocator");
    check(device_->CreateCommandList(0, kType, allocator.get(), nullptr, list.iid(), list.out()),
          "making a command list");
    list->Close();
    MissingCalls missing = missing_calls(list.get(), api::kListCallInterfaces);
    Statement named = file_.prepare("SELECT 1 FROM call_names WHERE name = ?");
    std::erase_if(missing,
                  [&](const auto& each) { return !named.with(api::call_name(each.first)).step(); });
    if (missing.empty()) return;

    // Only the plans tell which calls a replay leaves out.
    for_each<steps::Submission>([&](const auto& submission) {
      interpret(tapes_of(submission), no_objects(), [&](const Action& action) {
        if (!submission.plan.is_left_out(action.number)) note_if_missing(missing, action.call.id);
      });
    });
  }

  void survey_resources() {
    std::set<std::array<uint32_t, 6>> kinds;
    for_each<steps::Resource>([&](const auto& resource) {
      const ResourceInfo& info = resource.info;
      const uint32_t samples = info.desc.SampleDesc.Count;
      if (!kinds
               .insert({info.desc.Dimension, info.desc.Format, samples, info.desc.Flags,
                        info.reserved, info.castable_formats.empty()})
               .second) {
        return;
      }
      // Vulkan does not check the count, so a runtime over it makes the texture all the same.
      if (!claims_samples(device_, info.desc.Format, samples) &&
          !claims_samples(device_, DXGI_FORMAT_R8G8B8A8_UNORM, samples)) {
        lacks_.insert(text("textures with {} samples", samples));
        return;
      }
      const std::vector<std::string> unclaimed = unclaimed_for_resource(device_, info);
      if (unclaimed.empty()) return;
      if (!can_make(resource)) lacks_.insert(unclaimed.begin(), unclaimed.end());
      trials_.add(steps::Destroyed{info.id});
    });
  }

  std::vector<std::string> unclaimed_for(Hash shader) {
    const auto [known, is_new] = unclaimed_.try_emplace(shader);
    if (!is_new) return known->second;
    try {
      const Bytes bytecode = source_.shader(shader);
      known->second =
          unclaimed_for_shader(device_, bytecode, stage_name(read_shader(bytecode).stage));
    } catch (const Error&) {
      known->second.clear();  // The replay will say what is wrong with it, if it gets that far.
    }
    return known->second;
  }

  // These cost little, so each is tried.
  void survey_root_signature(const steps::Created& created,
                             const api::device::CreateRootSignature& call) {
    if (can_make(created)) return;
    bool unbounded = false;
    for (const RootParameter& parameter :
         read_root_signature(view_bytes(call.pBlobWithRootSignature, call.blobLengthInBytes))
             .parameters) {
      unbounded |= std::ranges::contains(parameter.ranges, kUnbounded, &RootRange::count);
    }
    lacks_.insert(unbounded ? "root signatures with unbounded descriptor ranges"
                            : text("support for root signature {}", created.id));
  }

  void survey_pipelines() {
    const MissingCalls missing = missing_calls(device_, api::kDeviceCallInterfaces);
    for_each<steps::Created>([&](const auto& created) {
      ByteReader in(created.call);
      const api::Call call = decode(in);
      if (const auto* root = call.as<api::device::CreateRootSignature>())
        return survey_root_signature(created, *root);
      const bool lacks_call = note_if_missing(missing, call.id);
      if (const D3D12_STATE_OBJECT_DESC* desc = state_object_desc(call)) {
        for (std::string& need : unclaimed_for_state_object(device_, *desc))
          lacks_.insert(std::move(need));
        return;
      }

      std::set<std::string> unclaimed;
      for (const Hash shader : shaders_named(created)) {
        for (std::string& need : unclaimed_for(shader)) {
          if (!lacks_.contains(need) && !proven_.contains(need)) unclaimed.insert(std::move(need));
        }
      }
      if (unclaimed.empty()) return;
      const ObjectId root = api::id_of(api::pipeline_parts(call).root_signature);
      const bool lacks_root = root != ObjectId::None && !trials_.object(root);
      if (lacks_call || lacks_root || !can_make(created)) return lacks_.merge(unclaimed);
      trials_.add(steps::Destroyed{created.id});
      // What one pipeline got, the others need not try for.
      proven_.merge(unclaimed);
    });
  }

  void survey_command_signatures(bool ran_here) {
    bool changes_bindings = false;
    bool refused = false;
    for_each<steps::Created>([&](const auto& created) {
      ByteReader in(created.call);
      const auto* made = decode(in).template as<api::device::CreateCommandSignature>();
      if (!made || !made->pDesc || made->pDesc->NumArgumentDescs < 2) return;
      changes_bindings = true;
      refused |= !can_make(created);
    });
    if (refused || (changes_bindings && !ran_here && !obeys_indirect_bindings(device_)))
      lacks_.insert("ExecuteIndirect with commands that change bindings");
  }

  const FrameFile& file_;
  ID3D12Device* device_;
  FileSteps source_;
  ReplayedObjects trials_;
  api::Arena arena_;
  api::Translator untranslated_;
  std::map<Hash, std::vector<std::string>> unclaimed_;
  std::set<std::string> proven_;
  std::set<std::string> lacks_;
};

}  // namespace

std::set<std::string> find_lacks(const FrameFile& file, ID3D12Device* device, Purpose purpose,
                                 bool ran_here) {
  return LackSurvey(file, device).run(purpose, ran_here);
}

}  // namespace fp
