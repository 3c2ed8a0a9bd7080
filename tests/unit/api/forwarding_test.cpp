// Dispatch, the forwarders and unwrapping, on a stand-in for the runtime's list.
#include <gtest/gtest.h>

#include "api/random_arguments.h"
#include "d3d12/api/encoder.h"
#include "d3d12/api/forwarders.h"

namespace fp::api {
namespace {

// Behind the "wrapper" with one id is the object whose id is this much higher.
constexpr uint64_t kRealOffset = 1 << 20;

struct AsUnwrapped : UntranslatedPolicy {
  static ObjectId object(IUnknown* wrapper) { return id_of(forward::unwrap(wrapper)); }
};

Bytes encoded_as_unwrapped(const auto& call) {
  ByteWriter out;
  encode_live(out, call, AsUnwrapped{});
  return out.copy();
}

struct Arrived {};

// Keeps the last call. The end of a chain has no list to pass it to, and throws Arrived instead.
class TapingList : public ID3D12GraphicsCommandList10 {
 public:
  HRESULT STDMETHODCALLTYPE QueryInterface(REFIID iid, void** out) override {
    const auto known = family::GraphicsCommandList::versions().first(versions);
    *out = std::ranges::contains(known, iid) ? this : nullptr;
    return *out ? S_OK : E_NOINTERFACE;
  }
  ULONG STDMETHODCALLTYPE AddRef() override { return 1; }
  ULONG STDMETHODCALLTYPE Release() override { return 1; }

  Bytes taped;
  Bytes to_pass_on;
  ID3D12GraphicsCommandList10* next = nullptr;
  size_t versions = family::GraphicsCommandList::versions().size();

 protected:
  ID3D12GraphicsCommandList10* real() const { return next ? next : throw Arrived{}; }

  static bool tape_at_once(const auto&) { return false; }
  void tape(const auto& call) {
    taped = encoded(call);
    to_pass_on = encoded_as_unwrapped(call);
  }
};
using List = forward::GraphicsCommandList<TapingList>;

TEST(Forwarding, TapesEveryListCallAndPassesItOnUnwrapped) {
  for (auto id = CallId::ListClearState; id <= CallId::ListDispatchGraph;
       id = CallId(number(id) + 1)) {
    if (id == CallId::ListExecuteBundle) continue;
    for (uint64_t seed = 0; seed < 20; ++seed) {
      RandomArguments random(seed, RandomArguments::Enums::Valid);
      const Call call = random_call(id, random);
      List runtime;
      List wrapper;
      wrapper.next = &runtime;
      ASSERT_THROW(dispatch(&wrapper, call), Arrived) << call_name(id);
      ASSERT_EQ(wrapper.taped, encoded(call)) << call_name(id) << ", seed " << seed;
      ASSERT_EQ(runtime.taped, wrapper.to_pass_on) << call_name(id) << ", seed " << seed;
    }
  }
}

TEST(Forwarding, DispatchSkipsWhatIsTheCallersAndReportsAnOldList) {
  RandomArguments random(1, RandomArguments::Enums::Valid);
  List old;
  old.versions = 6;
  for (const CallId id :
       {CallId::View, CallId::ListReset, CallId::ListClose, CallId::ListExecuteBundle}) {
    EXPECT_TRUE(dispatch(&old, random_call(id, random)));
  }
  EXPECT_FALSE(dispatch(&old, random_call(CallId::ListDispatchMesh, random)));
  EXPECT_TRUE(old.taped.empty());
}

template <class Create>
void expect_deep_unwrapping() {
  for (uint64_t seed = 0; seed < 300; ++seed) {
    RandomArguments random(seed, RandomArguments::Enums::SometimesInvalid);
    const Create& call = random.make<Create>();
    const Bytes before = encoded(call);
    forward::Scratch scratch;
    const Create copy{forward::unwrapped(call.pDesc, 1, scratch)};
    ASSERT_EQ(encoded(copy), encoded_as_unwrapped(call)) << "seed " << seed;
    ASSERT_EQ(encoded(call), before) << "seed " << seed;
  }
}

TEST(Unwrapping, ReachesIntoEveryKindOfPipelineAndLeavesTheOriginal) {
  expect_deep_unwrapping<device::CreateGraphicsPipelineState>();
  expect_deep_unwrapping<device::CreateComputePipelineState>();
  expect_deep_unwrapping<device::CreatePipelineState>();
  expect_deep_unwrapping<device::CreateStateObject>();
}

TEST(Unwrapping, TakesMoreThanFitsOnTheStack) {
  const std::vector many(1000, pointer_for<ID3D12Resource>(ObjectId{8}));
  forward::Scratch scratch;
  const auto* const copies = forward::unwrapped(many.data(), many.size(), scratch);
  EXPECT_EQ(id_of(copies[many.size() - 1]), ObjectId{8 + kRealOffset});
}

TEST(Families, ListTheHeadersIids) {
  EXPECT_TRUE(family::Resource::versions()[2] == __uuidof(ID3D12Resource2));
  EXPECT_TRUE(family::Resource::bases().front() == __uuidof(IUnknown));
  EXPECT_TRUE(family::Resource::bases().back() == __uuidof(ID3D12Pageable));
  EXPECT_TRUE(family::Device::versions()[10] == __uuidof(ID3D12Device10));
}

}  // namespace

IUnknown* forward::unwrap(IUnknown* object) noexcept {
  return pointer_for<IUnknown>(ObjectId{number(id_of(object)) + kRealOffset});
}

}  // namespace fp::api
