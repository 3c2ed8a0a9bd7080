#include "d3d12/record/software_queues.h"

#include <gtest/gtest.h>

namespace fp::record {
namespace {

using Kind = QueueWork::Kind;

// No signal moves it, so a wait is met only by one that the queues are told of, or by a test.
class StillFence : public ID3D12Fence {
 public:
  uint64_t completed = 0;

 private:
  HRESULT QueryInterface(REFIID, void**) override { return E_NOINTERFACE; }
  ULONG AddRef() override { return 1; }
  ULONG Release() override { return 1; }
  HRESULT GetPrivateData(REFGUID, UINT*, void*) override { return E_FAIL; }
  HRESULT SetPrivateData(REFGUID, UINT, const void*) override { return E_FAIL; }
  HRESULT SetPrivateDataInterface(REFGUID, const IUnknown*) override { return E_FAIL; }
  HRESULT SetName(LPCWSTR) override { return E_FAIL; }
  HRESULT GetDevice(REFIID, void**) override { return E_FAIL; }
  UINT64 GetCompletedValue() override { return completed; }
  HRESULT SetEventOnCompletion(UINT64, HANDLE) override { return E_FAIL; }
  HRESULT Signal(UINT64) override { return E_FAIL; }
};

class Queues : public testing::Test, public QueueWorker {
 protected:
  template <class Detail>
  ObjectPtr make() {
    auto object = std::make_shared<Object>();
    object->id = ObjectId{++last_id};
    object->real = &real_fence;
    object->references = 1;
    object->detail.emplace<Detail>();
    return object;
  }

  // Work is a letter. It is noted in capitals when the runtime gets it out of turn.
  HRESULT run(const ObjectPtr&, const QueueWork& work, bool) override { return note(work, 0); }
  HRESULT run_early(const ObjectPtr&, const QueueWork& work) override {
    return note(work, 'A' - 'a');
  }
  void catch_up(const ObjectPtr&, const QueueWork& work) override { note(work, 0); }
  void start_wait(const ObjectPtr&, const QueueWork&) override { fence_calls += 'w'; }
  HRESULT note(const QueueWork& work, int shift) {
    if (work.kind == Kind::Execute) order += static_cast<char>(work.call[0] + shift);
    if (work.kind == Kind::Signal) fence_calls += 's';
    if (work.kind == Kind::Wait && !work.spent) fence_calls += 'w';
    return S_OK;
  }

  void execute(const ObjectPtr& queue, uint8_t letter) {
    queues.add(queue, {.call = {letter}}, capturing);
  }
  void signal(const ObjectPtr& queue, uint64_t value) {
    queues.add(queue, {Kind::Signal, {}, fence, value}, capturing);
  }
  void wait(const ObjectPtr& queue, uint64_t value) {
    queues.add(queue, {Kind::Wait, {}, fence, value}, capturing);
  }

  void waiter_first() {
    wait(first, uint64_t{1} << 33);
    execute(first, 'b');
    execute(second, 'a');
  }

  StillFence real_fence;
  uint64_t last_id = 0;
  ObjectPtr first = make<Queue>();
  ObjectPtr second = make<Queue>();
  ObjectPtr fence = make<Fence>();
  SoftwareQueues queues{*this};
  bool capturing = true;
  std::string order;
  std::string fence_calls;  // The signals and waits that the runtime got.
};

TEST_F(Queues, HoldWorkUntilItsWaitIsMet) {
  waiter_first();
  signal(second, 1);
  EXPECT_EQ(order, "a");
  EXPECT_EQ(queues.holding(), std::vector{first});
  signal(second, uint64_t{1} << 33);
  EXPECT_EQ(order, "ab");
  EXPECT_TRUE(queues.holding().empty());
}

TEST_F(Queues, PassWorkAtOnceWhileIdleAndFollowItInOrder) {
  capturing = false;
  waiter_first();
  EXPECT_TRUE(first->as<Queue>()->blocked);
  signal(second, uint64_t{1} << 33);
  EXPECT_EQ(order, "Bab");
  EXPECT_FALSE(first->as<Queue>()->blocked);
}

TEST_F(Queues, ReleasedWorkPromisesNothingUntilItsWaitIsMet) {
  const ObjectPtr third = make<Queue>();
  wait(first, 1);
  execute(first, 'b');
  signal(first, 2);
  wait(third, 2);
  execute(third, 'c');
  queues.release(first);
  EXPECT_EQ(order, "b");
  EXPECT_TRUE(first->as<Queue>()->blocked);
  signal(second, 1);
  EXPECT_EQ(order, "bc");
  EXPECT_FALSE(first->as<Queue>()->blocked);
}

TEST_F(Queues, AWaitSeesAValueThatIsSoonTakenBack) {
  wait(first, 5);
  execute(first, 'a');
  wait(second, 1);
  signal(second, 5);
  signal(second, 0);
  signal(make<Queue>(), 1);
  EXPECT_EQ(order, "a");
}

TEST_F(Queues, AWaitBehindAnotherRemembersThatItWasMet) {
  const ObjectPtr other = make<Fence>();
  queues.add(first, {Kind::Wait, {}, other, 1}, capturing);
  wait(first, 5);
  execute(first, 'a');
  signal(second, 5);
  signal(second, 0);
  queues.add(second, {Kind::Signal, {}, other, 1}, capturing);
  EXPECT_EQ(order, "a");
  // The runtime never saw the second in time, so it must not get it.
  EXPECT_EQ(fence_calls, "ssws");
}

TEST_F(Queues, TheRuntimeHasAHeldWaitBeforeTheSignalThatMeetsIt) {
  wait(first, 1);
  signal(first, 2);
  wait(second, 2);
  execute(second, 'a');
  signal(make<Queue>(), 1);
  EXPECT_EQ(order, "a");
  EXPECT_EQ(fence_calls, "wsws");
}

TEST_F(Queues, TheRuntimeNeverGetsAHeldWaitThatIsOver) {
  wait(first, 1);
  execute(first, 'a');
  queues.signalled(*fence, 1);
  wait(first, 2);
  execute(first, 'b');
  real_fence.completed = 2;
  queues.advance();
  EXPECT_EQ(order, "ab");
  EXPECT_EQ(fence_calls, "");
}

TEST_F(Queues, AWaitBehindAnotherIsMetByTheValueThatItFinds) {
  const ObjectPtr other = make<Fence>();
  signal(second, 5);
  queues.add(first, {Kind::Wait, {}, other, 1}, capturing);
  wait(first, 5);
  execute(first, 'a');
  signal(second, 0);
  queues.signalled(*other, 1);
  EXPECT_EQ(order, "a");
  EXPECT_EQ(fence_calls, "ss");
}

}  // namespace
}  // namespace fp::record
