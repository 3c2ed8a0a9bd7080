#include "d3d12/tables/seal.h"

#include <gtest/gtest.h>

#include "base/error.h"
#include "base/files.h"
#include "d3d12/api/calls.h"
#include "d3d12/plan/steps.h"
#include "format/spool.h"
#include "store/frame_file.h"

namespace fp {
namespace {

namespace fs = std::filesystem;

class Seal : public testing::Test {
 protected:
  // A marker around a dispatch with one output, and a Present.
  void SetUp() override {
    fs::create_directories(folder);
    SpoolWriter out(spool);
    const auto write = [&](const auto& record) {
      const Bytes bytes = packed(record);
      out.append(static_cast<uint32_t>(record.kind), hash_bytes(bytes), bytes);
    };
    const ObjectId queue{1};
    const ObjectId buffer{2};
    ByteWriter tape;
    api::encode(tape, api::list::BeginEvent{1, "'; DROP TABLE events; --", 25});
    api::encode(tape, api::View{});
    api::encode(tape, api::list::Dispatch{1, 2, 3});
    api::encode(tape, api::list::EndEvent{});
    write(steps::Meta{"first_frame", "7"});
    write(steps::Queue{queue});
    write(steps::Resource{{.id = buffer, .desc = {D3D12_RESOURCE_DIMENSION_BUFFER, 0, 64, 1, 1, 1}},
                          {{}}});
    write(steps::Name{buffer, "words"});
    write(steps::Submission{
        queue,
        {{ObjectId{3}, tape.copy()}},
        {{{.id = 1, .kind = CopyKind::Output, .region = {buffer, 0, 8, 4}, .after = 2}}}});
    out.append(kBlobChunk, hash_bytes(output), output);
    write(steps::Data{true, 1, hash_bytes(output)});
    write(steps::Present{queue});
    write(steps::End{});
  }

  void TearDown() override { fs::remove_all(folder); }

  std::string answer(const char* sql) const {
    const FrameFile file(frame);
    Statement row = file.prepare(sql);
    return row.step() ? row.string(0) : "no row";
  }

  const fs::path folder = fs::path(testing::TempDir()) / text("seal-{}", getpid());
  const fs::path spool = folder / "a.spool";
  const fs::path frame = folder / "a.frame";
  const Bytes output{1, 2, 3, 4};
};

TEST_F(Seal, FillsThePublicTables) {
  const SealSummary summary = seal({spool, frame, {{"program", "a.exe"}}});
  EXPECT_EQ(std::tuple(summary.frames, summary.events, summary.checkpoints, summary.gaps),
            std::tuple(1U, 5U, 1U, 0U));
  EXPECT_EQ(answer("SELECT group_concat(call, ' ') FROM events"),
            "ExecuteCommandLists BeginEvent Dispatch EndEvent Present");
  EXPECT_EQ(answer("SELECT arguments ->> 'ThreadGroupCountZ' FROM events WHERE id = 3"), "3");
  EXPECT_EQ(answer("SELECT concat_ws(' ', name, first_event, last_event) FROM markers"),
            "'; DROP TABLE events; -- 2 4");
  EXPECT_EQ(answer("SELECT concat_ws(' ', event, kind, start, size, name) FROM checkpoints JOIN "
                   "resources r ON r.id = resource"),
            "3 output 8 4 words");
  EXPECT_EQ(answer("SELECT concat_ws(' ', id, first_event, last_event) FROM frames"), "7 1 5");
  EXPECT_EQ(FrameFile(frame).blob(answer("SELECT blob FROM checkpoints")), output);
}

TEST_F(Seal, KeepsAllUpToWhereTheSpoolStops) {
  uint64_t checkpoints = 1;
  bool lost_the_data = false;
  for (uintmax_t size = fs::file_size(spool) - 1; size >= 30; size -= 13) {
    fs::resize_file(spool, size);
    const SealSummary summary = seal({spool, frame});
    ASSERT_LE(summary.checkpoints, checkpoints);
    ASSERT_EQ(answer("SELECT group_concat(DISTINCT kind) FROM gaps"), "truncated");
    checkpoints = summary.checkpoints;
    lost_the_data |= summary.events > 0 && checkpoints == 0 && summary.gaps == 2;
  }
  EXPECT_TRUE(lost_the_data);
}

TEST_F(Seal, StopsAtADamagedChunk) {
  std::fstream(spool, std::ios::in | std::ios::out).seekp(-40, std::ios::end).put('x');
  const SealSummary summary = seal({spool, frame});
  EXPECT_EQ(std::tuple(summary.events, summary.checkpoints, summary.gaps), std::tuple(4U, 1U, 1U));
}

TEST_F(Seal, StopsAtADamagedBlob) {
  const std::string all = read_file(spool);
  std::fstream(spool, std::ios::in | std::ios::out)
      .seekp(static_cast<std::streamoff>(all.rfind("\1\2\3\4")))
      .put('x');
  const SealSummary summary = seal({spool, frame});
  EXPECT_EQ(std::tuple(summary.events, summary.checkpoints, summary.gaps, summary.cut_short),
            std::tuple(4U, 0U, 2U, true));
  EXPECT_EQ(answer("SELECT count(*) FROM blobs"), "0");
  EXPECT_EQ(std::ranges::distance(fs::directory_iterator(folder)), 2);
}

TEST_F(Seal, GathersLongTablesAndGivesTheSameFileEachTime) {
  constexpr uint32_t kCalls = 10'000;
  for (const bool stalls : {false, true}) {
    ByteWriter tape;
    for (uint32_t index = 0; index < kCalls; ++index)
      api::encode(tape, api::list::Dispatch{index, 1, 1});
    SpoolChunks chunks;
    chunks.add(std::to_underlying(steps::Kind::Submission),
               packed(steps::Submission{ObjectId{1}, {{ObjectId{3}, tape.copy()}}}));
    if (stalls)
      chunks.add(std::to_underlying(steps::Kind::Stall), packed(steps::Stall{"hang", 0, 9000}));
    SpoolWriter(spool).append(chunks);
    const SealSummary summary = seal({spool, frame});
    EXPECT_EQ(summary.stalls.size(), size_t{stalls});
    EXPECT_EQ(answer("SELECT count(*) FROM draws JOIN events ON id = event WHERE groups_x = id - 2 "
                     "AND arguments ->> 'ThreadGroupCountX' = groups_x"),
              std::to_string(kCalls));
    EXPECT_EQ(answer("SELECT first_unfinished FROM stalls"), stalls ? "9002" : "no row");
    EXPECT_EQ(answer("PRAGMA integrity_check"), "ok");
    const std::string first = read_file(frame);
    seal({spool, frame});
    EXPECT_TRUE(read_file(frame) == first);
  }
}

TEST_F(Seal, LeavesAnOlderFileWhenGivenNoSpool) {
  seal({spool, frame});
  std::ofstream(spool) << "This is not a spool, but it is long enough.";
  EXPECT_THROW(seal({spool, frame}), Error);
  EXPECT_EQ(answer("SELECT count(*) FROM checkpoints"), "1");
}

}  // namespace
}  // namespace fp
