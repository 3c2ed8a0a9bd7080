#include "d3d12/player/player.h"

#include <gmock/gmock.h>

#include "base/error.h"
#include "d3d12/api/calls.h"
#include "d3d12/api/unwrap.h"
#include "d3d12/player/descriptor_writer.h"
#include "intercept/fake_runtime.h"

namespace fp {

// The fake runtime is made of forwarders, and nothing here is wrapped.
IUnknown* api::forward::unwrap(IUnknown* object) noexcept { return object; }

namespace {

using testing::ElementsAre;

constexpr ObjectId kBuffer{1};

// The fake device shows the order of calls, and not what a GPU makes of them.
class Played : public testing::Test, public PlayerHost {
 protected:
  void SetUp() override { fake::noted_calls = &calls; }
  void TearDown() override { fake::noted_calls = nullptr; }

  void* object(ObjectId id) override { return id == kBuffer ? buffer.get() : nullptr; }
  bool reads(const Copy& copy) override { return is_checkpoint(copy.kind); }
  std::optional<Bytes> bytes_for(const Copy& copy) override {
    return is_checkpoint(copy.kind) ? std::nullopt : std::optional(Bytes{1, 2, 3, 4});
  }
  void read_failed(const Copy& copy, const std::string&) override {
    calls.push_back(text("unread {}", copy.id));
  }
  void write_failed(const Copy& copy, const std::string&) override {
    calls.push_back(text("unwritten {}", copy.id));
  }
  void make_room(uint64_t) override {
    if (batches == fails_at_batch) runtime_failed("no room");
  }
  void wait_for_batches() override { calls.emplace_back("wait"); }
  QuerySums& query_sums() override { return sums; }
  void submit(Batch batch) override {
    ++batches;
    calls.emplace_back(batch.bare ? "submit bare" : "submit");
    for (const Batch::Read& each : batch.reads)
      read[each.copy.id] = batch.transfers->bytes(each.index);
  }

  ID3D12Device* device() const { return device_.get(); }
  void tape(const auto&... each) { (api::encode(tape_, each), ...); }

  static Copy copy_after(uint32_t call, uint64_t id, CopyKind kind = CopyKind::Output,
                         ObjectId resource = kBuffer) {
    return {.id = id, .kind = kind, .region = {resource, 0, 8, 4}, .after = call, .staging = 512};
  }

  std::unique_ptr<Playing> start() {
    tape(api::list::Close{});
    lists_ = {{tape_.view()}};
    return player_.start(D3D12_COMMAND_LIST_TYPE_DIRECT, lists_, plan, *this);
  }

 private:
  static Com<ID3D12Device> new_device() {
    Com<ID3D12Device> device;
    *device.out() = fake::make_device();
    return device;
  }

  Com<ID3D12Device> device_ = new_device();
  HiddenReferences hidden_;
  Gpu gpu_{device_.get(), hidden_};
  Player player_{gpu_, 16 * kMiB};
  ByteWriter tape_;
  std::vector<PlayedList> lists_;

 protected:
  Owned<ID3D12Resource> buffer = gpu_.make_buffer(D3D12_HEAP_TYPE_DEFAULT, 64);
  Plan plan;
  std::vector<std::string> calls;
  std::map<uint64_t, Bytes> read;
  QuerySums sums;
  int batches = 0;
  int fails_at_batch = -1;
};

TEST_F(Played, PutsEachCopyBehindItsCall) {
  tape(api::list::DrawInstanced{1}, api::list::DrawInstanced{2}, api::list::DrawInstanced{3});
  plan.copies = {copy_after(0, 1), copy_after(1, 2, CopyKind::CpuWrite), copy_after(2, 3)};
  start()->play_to_the_end();
  EXPECT_THAT(calls, ElementsAre("draw 1", "copy", "draw 2", "copy", "draw 3", "copy", "submit"));
  EXPECT_EQ(read, (std::map<uint64_t, Bytes>{{1, {0, 0, 0, 0}}, {3, {1, 2, 3, 4}}}));
}

TEST_F(Played, SetsTheStateAgainBehindASplit) {
  tape(api::list::OMSetStencilRef{7}, api::list::DrawInstanced{1}, api::list::DrawInstanced{2});
  plan.splits = {{.after = 1}};
  const std::unique_ptr<Playing> playing = start();
  playing->play_to_the_last_split();
  EXPECT_THAT(calls, ElementsAre("stencil 7", "draw 1", "submit"));
  playing->play_to_the_end();
  EXPECT_THAT(calls, ElementsAre("stencil 7", "draw 1", "submit", "stencil 7", "draw 2", "submit"));
}

TEST_F(Played, NeverPredicatesItsOwnCopy) {
  tape(api::list::SetPredication{api::pointer_for<ID3D12Resource>(kBuffer)},
       api::list::DrawInstanced{1}, api::list::DrawInstanced{2});
  plan.copies = {copy_after(1, 1)};
  start()->play_to_the_end();
  EXPECT_THAT(calls, ElementsAre("predicate", "draw 1", "no predicate", "copy", "predicate",
                                 "draw 2", "no predicate", "submit"));
}

TEST_F(Played, TellsOfACopyWhoseResourceIsGone) {
  tape(api::list::DrawInstanced{1});
  plan.copies = {copy_after(0, 1, CopyKind::Output, ObjectId{2})};
  start()->play_to_the_end();
  EXPECT_THAT(calls, ElementsAre("draw 1", "unread 1", "submit"));
}

TEST_F(Played, AViewOfWhatIsGoneIsAValidNullView) {
  const auto written = [&](ObjectId resource, const D3D12_UNORDERED_ACCESS_VIEW_DESC& desc) {
    Descriptor view{.kind = DescriptorKind::Uav, .has_desc = true, .resource = resource};
    view.second = ObjectId{3};
    view.uav = desc;
    EXPECT_TRUE(write_view(device(), view, *this, {}));
    return fake::latest_uav;
  };
  const D3D12_UNORDERED_ACCESS_VIEW_DESC counted{.ViewDimension = D3D12_UAV_DIMENSION_BUFFER,
                                                 .Buffer = {2, 6, 4, 4096}};
  for (const ObjectId resource : {kBuffer, ObjectId{2}})
    EXPECT_EQ(written(resource, counted).Buffer.CounterOffsetInBytes, 0U);
  EXPECT_EQ(written(kBuffer, counted).Buffer.NumElements, 6U);
  const auto null = written(ObjectId{2}, {.ViewDimension = D3D12_UAV_DIMENSION_TEXTURE3D});
  EXPECT_EQ(std::tuple(null.Format, null.ViewDimension, null.Texture3D.WSize),
            std::tuple(DXGI_FORMAT_R32_UINT, D3D12_UAV_DIMENSION_TEXTURE3D, 1U));
}

TEST_F(Played, RunsEachCallOnceAfterAFault) {
  tape(api::list::OMSetStencilRef{7}, api::list::DrawInstanced{1}, api::list::DrawInstanced{2});
  plan.copies = {copy_after(2, 1)};
  plan.splits = {{.after = 1}};
  fails_at_batch = 1;
  const std::unique_ptr<Playing> playing = start();
  EXPECT_THROW(playing->play_to_the_end(), Error);
  playing->play_the_rest_bare();
  EXPECT_THAT(calls,
              ElementsAre("stencil 7", "draw 1", "submit", "stencil 7", "draw 2", "submit bare"));
}

}  // namespace

}  // namespace fp
