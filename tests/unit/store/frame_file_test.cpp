#include "store/frame_file.h"

#include <gtest/gtest.h>

#include <cstdlib>
#include <fstream>
#include <random>

#include "base/error.h"
#include "store/checked_pages.h"
#include "store/chunks.h"
#include "store/derived_tables.h"
#include "store/stored_step.h"

namespace fp {
namespace {

namespace fs = std::filesystem;

Bytes noise(size_t size, unsigned seed) {
  std::minstd_rand random(seed);
  Bytes bytes(size);
  for (uint8_t& byte : bytes) byte = static_cast<uint8_t>(random() >> 8);
  return bytes;
}

std::string contents(const fs::path& path) {
  std::string bytes(fs::file_size(path), '\0');
  std::ifstream(path, std::ios::binary).read(bytes.data(), std::ssize(bytes));
  return bytes;
}

template <class Action>
testing::AssertionResult refuses(std::string_view cause, Action action) {
  try {
    action();
  } catch (const Error& error) {
    if (error.code() == ExitCode::BadInput && std::string_view(error.what()).contains(cause)) {
      return testing::AssertionSuccess();
    }
    return testing::AssertionFailure() << error.what();
  }
  return testing::AssertionFailure() << "nothing was thrown";
}

class Store : public testing::Test {
 protected:
  void SetUp() override {
    std::string name = fs::temp_directory_path() / "frameproof-store-XXXXXX";
    ASSERT_TRUE(mkdtemp(name.data()));
    folder_ = name;
    path_ = folder_ / "a 場面?#%41.frame";
  }
  void TearDown() override { fs::remove_all(folder_); }

  void write(const std::vector<Bytes>& blobs = {}) const {
    FrameWriter writer(path_);
    writer.set_meta("api", "d3d12");
    for (const Bytes& blob : blobs) writer.blobs().add(blob);
    writer.commit();
  }

  void change(const std::string& sql) const {
    Database(file_uri(path_, Pages::Plain), path_.string()).execute(sql);
  }

  int64_t count(const std::string& table) const {
    const FrameFile file(path_);
    Statement row = file.prepare("SELECT count(*) FROM " + table);
    row.step();
    return row.integer(0);
  }

  testing::AssertionResult refuses_to_open(std::string_view cause) const {
    return refuses(cause, [&] { const FrameFile file(path_); });
  }

  auto files() const { return std::distance(fs::directory_iterator(folder_), {}); }

  fs::path folder_;
  fs::path path_;
};

TEST_F(Store, BlobsOfEverySizeComeBack) {
  std::vector<Bytes> blobs;
  for (const size_t size :
       {size_t{0}, size_t{1}, kChunkBytes - 1, kChunkBytes, kChunkBytes + 1, 12 * kChunkBytes}) {
    blobs.push_back(noise(size, blobs.size() + 1));
  }
  write(blobs);
  const FrameFile file(path_);
  for (const Bytes& blob : blobs) EXPECT_TRUE(file.blob(to_hex(hash_bytes(blob))) == blob);
  EXPECT_EQ(file.meta("api"), "d3d12");
  EXPECT_EQ(file.meta("absent"), "");
}

TEST_F(Store, ChunksAreCompressedAndStoredOnce) {
  const Bytes zeros(4 * kChunkBytes);
  Bytes changed = zeros;
  changed[kChunkBytes + 5] = 1;
  write({zeros, changed, zeros});
  EXPECT_EQ(count("blobs"), 2);
  EXPECT_EQ(count("chunks"), 2);
  EXPECT_EQ(count("chunks WHERE length(data) < 100"), 2);
  EXPECT_TRUE(FrameFile(path_).blob(hash_bytes(changed)) == changed);
}

TEST_F(Store, DamageToABlobIsFound) {
  const Bytes first = noise(1000, 1);
  const std::pair<const char*, const char*> cases[] = {
      {"UPDATE chunks SET data = (SELECT data FROM chunks WHERE id = 2)", "not match its hash"},
      {"UPDATE chunks SET data = substr(data, 1, 500)", "does not decompress"},
      {"DELETE FROM chunks", "lacks a chunk"},
      {"UPDATE blobs SET size = -1", "the limit is"},
      {"UPDATE blobs SET size = 1000000", "wrong size"},
      {"DELETE FROM blobs", "is missing"}};
  for (const auto& [sql, cause] : cases) {
    write({first, noise(1000, 2)});
    change(sql);
    EXPECT_TRUE(refuses(cause, [&] { FrameFile(path_).blob(hash_bytes(first)); })) << sql;
  }
}

TEST_F(Store, EachPageIsHeldToItsChecksumAndItsPlace) {
  const Bytes blob = noise(5 * kPageBytes, 1);
  write({blob});
  const std::string whole = contents(path_);
  const auto refuses_to_read = [&](const std::string& damaged) {
    std::ofstream(path_, std::ios::binary) << damaged;
    return refuses("is damaged: a page", [&] { FrameFile(path_).blob(hash_bytes(blob)); });
  };
  const size_t middle = whole.find(std::string(&blob[2 * kPageBytes], &blob[2 * kPageBytes + 16]));
  const size_t page = middle / kPageBytes * kPageBytes;
  for (const size_t at : {page, middle, page + kPageBytes - 1}) {
    std::string flipped = whole;
    flipped[at] ^= 1;
    EXPECT_TRUE(refuses_to_read(flipped)) << at;
  }
  EXPECT_TRUE(refuses_to_read(
      std::string(whole).replace(page, kPageBytes, whole, page + kPageBytes, kPageBytes)));
}

TEST_F(Store, IdentityFollowsWhatReplayUsesAndNothingElse) {
  const auto write_record = [&](const Bytes& bytes) {
    FrameWriter writer(path_);
    StepWriter(writer).add(1, bytes);
    writer.prepare("INSERT INTO shaders VALUES ('a', 'cs', 0, 0, 'a', NULL, NULL, NULL)").run();
    writer.commit();
    return FrameFile(path_).identity();
  };
  const Hash other = write_record({1, 3});
  const Hash sealed = write_record({1, 2});
  EXPECT_NE(sealed, other);
  change("INSERT INTO meta VALUES ('note', 'mine')");
  EXPECT_FALSE(FrameFile(path_).pages_are_checked());
  EXPECT_EQ(FrameFile(path_).identity(), sealed);
  change("UPDATE shaders SET blob = 'b'");
  EXPECT_NE(FrameFile(path_).identity(), sealed);
}

TEST_F(Store, StaleTablesAreDerivedOnceForEachStateOfTheFile) {
  static int derived = 0;
  set_table_deriver([](const FrameFile&, FrameWriter& tables) {
    tables.prepare("INSERT INTO frames VALUES (1, 1, 1)").run();
    ++derived;
  });
  write();
  EXPECT_EQ(count("frames"), 0);
  change("DROP INDEX placements_by_heap");
  const std::string before = contents(path_);
  const FrameFile file(path_);
  EXPECT_EQ(count("frames"), 1);
  EXPECT_EQ(derived, 1);
  EXPECT_EQ(file.meta("api"), "d3d12");
  EXPECT_TRUE(refuses("readonly", [&] { file.prepare("DELETE FROM frames").step(); }));
  EXPECT_TRUE(contents(path_) == before);
  EXPECT_EQ(files(), 1);

  change("CREATE TABLE notes AS SELECT zeroblob(50000)");
  EXPECT_EQ(count("notes"), 1);
  EXPECT_EQ(derived, 2);
  set_table_deriver(nullptr);
}

TEST_F(Store, AnUnfinishedFileLeavesTheOldOneAlone) {
  write();
  const std::string before = contents(path_);
  {
    FrameWriter writer(path_);
    const Bytes blob = noise(3 * kChunkBytes, 1);
    writer.blobs().add(blob);
  }
  EXPECT_TRUE(contents(path_) == before);
  EXPECT_EQ(files(), 1);
}

TEST_F(Store, ReadingChangesNothingEvenInWalMode) {
  write();
  change("PRAGMA journal_mode = WAL");
  const std::string before = contents(path_);
  const FrameFile file(path_);
  EXPECT_EQ(file.meta("api"), "d3d12");
  EXPECT_TRUE(refuses("readonly", [&] { file.prepare("DELETE FROM meta").step(); }));
  EXPECT_EQ(files(), 1);
  EXPECT_TRUE(contents(path_) == before);
}

TEST_F(Store, EachKindOfWrongFileGetsItsCause) {
  EXPECT_TRUE(refuses_to_open("does not exist"));
  EXPECT_TRUE(refuses("is a folder", [&] { const FrameFile file(folder_); }));
  std::ofstream(path_) << "";
  EXPECT_TRUE(refuses_to_open("is empty"));
  change("CREATE TABLE songs (name)");
  EXPECT_TRUE(refuses_to_open("another program's"));
  std::ofstream(path_) << "hello";
  EXPECT_TRUE(refuses_to_open("not a Frameproof capture"));

  write();
  change("DROP TABLE gaps");
  EXPECT_TRUE(refuses_to_open("table 'gaps' is missing"));
  fs::resize_file(path_, fs::file_size(path_) - 1);
  EXPECT_TRUE(refuses_to_open("truncated"));
  fs::resize_file(path_, 50);
  EXPECT_TRUE(refuses_to_open("truncated"));

  write();
  change("PRAGMA user_version = 99");
  EXPECT_TRUE(refuses_to_open("is in format 99"));

  write();
  std::fstream(path_, std::ios::in | std::ios::out).seekp(100) << std::string(200, '\xff');
  EXPECT_TRUE(refuses_to_open("is damaged"));
}

TEST_F(Store, TheFilesOwnViewsDoNotRun) {
  write();
  change("DROP VIEW events; CREATE VIEW events AS SELECT 1; CREATE VIEW extra AS SELECT 1");
  EXPECT_EQ(count("events"), 0);
  EXPECT_TRUE(refuses("prohibited", [&] { count("extra"); }));
}

TEST_F(Store, CheckWritableNamesTheCauseAndLeavesNothing) {
  check_writable(path_);
  EXPECT_EQ(files(), 0);
  write();
  EXPECT_TRUE(refuses("is a folder", [&] { check_writable(folder_); }));
  EXPECT_TRUE(refuses("does not exist", [&] { check_writable(folder_ / "no" / "a.frame"); }));
  EXPECT_TRUE(refuses("is not a folder", [&] { check_writable(path_ / "a.frame"); }));
  EXPECT_TRUE(refuses("too long", [&] { check_writable(folder_ / std::string(300, 'a')); }));
  fs::permissions(path_, fs::perms::owner_read);
  EXPECT_TRUE(refuses("read-only", [&] { check_writable(path_); }));
}

TEST_F(Store, WritesThroughALink) {
  std::ofstream(folder_ / "real") << "old";
  fs::create_symlink("real", path_);
  write();
  EXPECT_TRUE(fs::is_symlink(path_));
  EXPECT_EQ(FrameFile(folder_ / "real").meta("api"), "d3d12");
}

TEST(Statement, EmptyValuesAreNotNull) {
  const Database database;
  Statement row = database.prepare("SELECT ?, ?, ?");
  ASSERT_TRUE(row.with(std::string_view(), ByteView(), std::optional<int>()).step());
  EXPECT_FALSE(row.is_null(0));
  EXPECT_FALSE(row.is_null(1));
  EXPECT_TRUE(row.is_null(2));
}

}  // namespace
}  // namespace fp
