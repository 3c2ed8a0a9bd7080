// The wrappers of what leads to devices without D3D12CreateDevice.
#include <map>
#include <mutex>

#include "base/log.h"
#include "d3d12/api/com.h"
#include "d3d12/intercept/adoption.h"
#include "d3d12/intercept/com_bases.h"
#include "d3d12/record/ran_on.h"

namespace fp::intercept {
namespace {

HRESULT with_factory(HRESULT result, REFIID iid, void** inout) {
  if (FAILED(result)) return result;
  const HRESULT wrapped = wrap_factory(iid, inout);
  return FAILED(wrapped) ? wrapped : result;
}

std::string adapter_name(IUnknown* adapter, IUnknown* made) noexcept {
  const Com<ID3D12Device> device = query<ID3D12Device>(made);
  if (!describe_adapter || !device) return {};
  try {
    return describe_adapter(adapter, device.get());
  } catch (const std::exception&) {
    log_line("The adapter of a device could not be named.");
    return {};
  }
}

class DeviceFactory final
    : public api::forward::DeviceFactory<Unknown<api::family::DeviceFactory>> {
 public:
  using api::forward::DeviceFactory<Unknown>::DeviceFactory;

  HRESULT STDMETHODCALLTYPE CreateDevice(IUnknown* adapter, D3D_FEATURE_LEVEL level, REFIID iid,
                                         void** out) override {
    const Answer answer{real()->CreateDevice(adapter, level, iid, out), iid, out};
    if (!answer.needs_wrapper()) return answer.result;
    const HRESULT wrapped = wrap_device(iid, out, adapter_name(adapter, answer.object()));
    return FAILED(wrapped) ? wrapped : answer.result;
  }

  HRESULT STDMETHODCALLTYPE EnableExperimentalFeatures(UINT count, const IID* features,
                                                       void* details, UINT* sizes) override {
    const HRESULT result = real()->EnableExperimentalFeatures(count, features, details, sizes);
    if (SUCCEEDED(result)) record::note_experimental_features({features, features ? count : 0});
    return result;
  }

  HRESULT STDMETHODCALLTYPE GetConfigurationInterface(REFCLSID type, REFIID iid,
                                                      void** out) override {
    return with_factory(real()->GetConfigurationInterface(type, iid, out), iid, out);
  }
};

class SdkConfiguration final
    : public api::forward::SDKConfiguration<Unknown<api::family::SDKConfiguration>> {
 public:
  using api::forward::SDKConfiguration<Unknown>::SDKConfiguration;

  HRESULT STDMETHODCALLTYPE CreateDeviceFactory(UINT version, LPCSTR path, REFIID iid,
                                                void** out) override {
    return with_factory(real()->CreateDeviceFactory(version, path, iid, out), iid, out);
  }
};

constexpr WrapperClass kFactoryClasses[] = {class_of<DeviceFactory>(),
                                            class_of<SdkConfiguration>()};

// A factory has no private data to tell of its end, and some are never destroyed. Its wrapper holds
// nothing but its address, so it is kept, and serves any later factory of that class there.
Wrapper& factory_wrapper(const WrapperClass& type, Parts parts) {
  struct Table {
    std::mutex mutex;
    std::map<std::pair<const WrapperClass*, IUnknown*>, std::shared_ptr<Wrapper>> wrappers;
  };
  static auto& table = *new Table;
  const std::lock_guard lock(table.mutex);
  std::shared_ptr<Wrapper>& wrapper = table.wrappers[{&type, parts.real}];
  if (!wrapper) wrapper = type.make(std::move(parts));
  learn_class(*wrapper);
  register_pointer(wrapper->face(), *wrapper);
  return *wrapper;
}

}  // namespace

HRESULT wrap_factory(REFIID iid, void** inout) noexcept {
  const Answer answer{S_OK, iid, inout};
  if (!answer.needs_wrapper()) return S_OK;
  try {
    for (const WrapperClass& type : kFactoryClasses) {
      Parts parts = examine(answer.object(), type);
      if (parts.real) return answer.hand_out(factory_wrapper(type, std::move(parts)));
    }
  } catch (const std::exception&) {
    return give_up(inout);
  }
  return S_OK;
}

}  // namespace fp::intercept
