#include "format/spool.h"

#include <gtest/gtest.h>
#include <unistd.h>

#include "base/text.h"
#include "format/spool_reader.h"

namespace fp {
namespace {

namespace fs = std::filesystem;

class Pieces : public testing::Test {
 protected:
  ~Pieces() override { fs::remove(path); }

  // Four whole pieces and a short one, all different but for the first two.
  static Bytes image(uint8_t in_third_piece) {
    Bytes bytes(kMiB + 100);
    bytes[kMiB / 2] = in_third_piece;
    bytes[kMiB - 1] = 255;
    return bytes;
  }

  void write(const Bytes& blob) {
    SpoolChunks chunks;
    chunks.add_blob_in_pieces(blob);
    out.append(chunks);
    out.flush();
  }

  std::vector<Bytes> read(uint64_t* left = nullptr) const {
    SpoolReader in(path);
    std::vector<Bytes> blobs;
    while (std::optional<Chunk> chunk = in.next()) {
      EXPECT_EQ(chunk->kind, kBlobChunk);
      BlobReader reader(path);
      const ByteView bytes = reader.read(chunk->blob).value();
      blobs.emplace_back(bytes.begin(), bytes.end());
    }
    if (left) *left = in.bytes_left();
    return blobs;
  }

  const fs::path path = fs::path(testing::TempDir()) / text("pieces-{}.spool", getpid());
  SpoolWriter out{path};
};

TEST_F(Pieces, OnlyWhatChangedIsWrittenAndAllIsRead) {
  for (const uint8_t value : {1, 2, 1, 3}) write(image(value));
  EXPECT_TRUE(read() == (std::vector{image(1), image(2), image(3)}));
  EXPECT_EQ(fs::file_size(path) / (kMiB / 4), 5U);
}

TEST_F(Pieces, ABlobThatIsCutShortIsLeftOut) {
  write(image(1));
  const uint64_t whole = fs::file_size(path);
  write(image(2));
  fs::resize_file(path, fs::file_size(path) - 1);
  uint64_t left = 0;
  EXPECT_TRUE(read(&left) == std::vector<Bytes>{image(1)});
  EXPECT_EQ(left, fs::file_size(path) - whole);
}

TEST_F(Pieces, WhatFollowsForgettingStandsAlone) {
  write(image(1));
  write(image(2));
  const uint64_t start = out.position();
  out.forget_blobs();
  write(image(1));
  out.may_drop_before(start);
  EXPECT_TRUE(read() == std::vector<Bytes>{image(1)});
}

}  // namespace
}  // namespace fp
