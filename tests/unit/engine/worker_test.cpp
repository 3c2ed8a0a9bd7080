#include "engine/worker.h"

#include <gmock/gmock.h>

#include <csignal>

#include "engine/backends.h"
#include "engine/replay_job.h"
#include "engine/time_job.h"
#include "engine/verify.h"
#include "fake_backend.h"

namespace fp {
namespace {

using testing::HasSubstr;

class InAWorker : public testing::Test {
 protected:
  static Worker on(const std::string& runtime, TimeLimit limit = {}) {
    return {fake::fake_backend(), {runtime}, {.quiet = true, .time_limit = limit}};
  }

  Failure failure_on(const std::string& runtime, TimeLimit limit = {}) const {
    try {
      on(runtime, limit).run(VerifyJob{capture.path});
    } catch (const Error&) {
      return current_failure();
    }
    return {};
  }

  fake::FakeCapture capture;
};

TEST_F(InAWorker, ASoundRuntimeVerifiesWhateverItPrints) {
  const Verification result = on("sound").run(VerifyJob{capture.path});
  EXPECT_EQ(result.count(Verdict::Identical), 2U);
  EXPECT_EQ(result.exit_code(true), ExitCode::Fine);
  EXPECT_EQ(std::pair(result.captured_on.runtime, result.replayed_on.runtime),
            (std::pair<std::string, std::string>("the live one", "sound")));
}

TEST_F(InAWorker, OneFaultIsReportedOnce) {
  const Verification result = on("drop 37").run(VerifyJob{capture.path});
  const CheckpointVerdict& target = result.checkpoints.at(1);
  EXPECT_EQ(std::tuple(target.verdict, target.difference.count, target.difference.first[0]),
            std::tuple(Verdict::Differs, 1U, 36U));
  EXPECT_EQ(result.checkpoints.at(2).verdict, Verdict::Identical);
  EXPECT_EQ(result.exit_code(false), ExitCode::Difference);
}

TEST_F(InAWorker, NoEarlyEndIsAPass) {
  for (const auto& [runtime, message] :
       {std::pair("crash", "crashed with SIGABRT"),
        std::pair("exit", "ended with code 0, before the replay did"),
        std::pair("throw", "the device was removed")}) {
    const Failure failure = failure_on(runtime);
    EXPECT_EQ(failure.code, ExitCode::RuntimeFailed);
    EXPECT_THAT(failure.message,
                testing::AllOf(HasSubstr(message), HasSubstr(text("Replayed on {}", runtime))));
  }
}

TEST_F(InAWorker, AHangEndsAtTheTimeLimit) {
  EXPECT_THAT(failure_on("hang", std::chrono::seconds(1)).message, HasSubstr("time limit of 1 s"));
}

TEST_F(InAWorker, AnInterruptEndsAJob) {
  Worker worker = on("hang");
  std::raise(SIGTERM);
  EXPECT_THROW(worker.run(VerifyJob{capture.path}), Interrupted);
}

TEST_F(InAWorker, NothingRunsOnARuntimeThatLacksAFeature) {
  EXPECT_THAT(failure_on("lacks").message,
              testing::AllOf(HasSubstr("nothing was run"), HasSubstr("a feature")));
}

TEST_F(InAWorker, OneProcessServesEveryJobAndOutlivesBadInput) {
  Worker worker = on("sound");
  const std::set<std::string> process = worker.run(ReplayJob{capture.path}).problems;
  EXPECT_THROW(worker.run(ReplayJob{capture.path + ".absent"}), Error);
  EXPECT_EQ(worker.run(ReplayJob{capture.path}).problems, process);
  EXPECT_NE(process, std::set{text("{}", getpid())});
}

TEST_F(InAWorker, TheLevelsOfTimingTakeTurnsAfterTheWarmUp) {
  const TimeResult result = on("sound").run(TimeJob{.file = capture.path, .runs = 3, .warmup = 3});
  EXPECT_EQ(std::tuple(result.frame.min, result.frame.median, result.frame.max),
            std::tuple(3, 6, 9));
  ASSERT_EQ(result.events.size(), 1U);
  EXPECT_EQ(std::pair(result.events[0].call, result.events[0].time.median),
            std::pair(std::string("Draw"), 8L));
}

TEST(Backends, RefuseACaptureOfAnotherApi) {
  const fake::FakeCapture capture("metal");
  EXPECT_THAT([&] { backend_of(FrameFile(capture.path)); },
              testing::ThrowsMessage<Error>(HasSubstr("'metal'")));
}

TEST(Channel, GivesOnlyWholeMessages) {
  const ScratchFolder folder;
  Channel client(folder.path(), Channel::End::Client);
  const Bytes message = packed(std::pair(MessageKind::Result, Bytes{1, 2, 3}));
  for (const uint8_t byte : message) {
    EXPECT_FALSE(client.receive());
    std::ofstream(folder.path() / "replies", std::ios::app).put(static_cast<char>(byte));
  }
  EXPECT_THAT(client.receive(),
              testing::Optional(testing::FieldsAre(MessageKind::Result, Bytes{1, 2, 3})));
  EXPECT_FALSE(client.receive());
}

}  // namespace

}  // namespace fp
