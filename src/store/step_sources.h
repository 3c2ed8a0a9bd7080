// A capture's steps in order, with the bytes that they name. A replay runs such a source, and an
// edit or a cut turns one into another. Each API has its own type of step.
#pragma once

#include "store/stored_step.h"

namespace fp {

template <class Step>
class SourceOf {
 public:
  virtual ~SourceOf() = default;

  // Empty at the end.
  virtual std::optional<Step> next() = 0;
  // Goes back to before the first step.
  virtual void rewind() = 0;

  // The bytes of a copy that is no checkpoint. Empty where the capture has a gap.
  virtual std::optional<Bytes> contents(uint64_t copy) = 0;
  // The same for a checkpoint, as the live run left it.
  virtual std::optional<Bytes> checkpoint(uint64_t copy) = 0;
  // Throws an Error if there is no such shader.
  virtual Bytes shader(Hash hash) = 0;
};

// Passes on all that it does not override.
template <class Step>
class FilterOf : public SourceOf<Step> {
 public:
  explicit FilterOf(SourceOf<Step>& source) : source_(source) {}

  std::optional<Step> next() override { return source_.next(); }
  void rewind() override { source_.rewind(); }
  std::optional<Bytes> contents(uint64_t copy) override { return source_.contents(copy); }
  std::optional<Bytes> checkpoint(uint64_t copy) override { return source_.checkpoint(copy); }
  Bytes shader(Hash hash) override { return source_.shader(hash); }

 protected:
  SourceOf<Step>& source_;
};

// What reading a file is alike in for every API.
template <class Step>
class FileSourceOf : public SourceOf<Step> {
 public:
  explicit FileSourceOf(const FrameFile& file)
      : file_(file),
        records_(file),
        contents_(file.prepare("SELECT blob FROM contents WHERE id = ?")),
        checkpoint_(file.prepare("SELECT blob FROM checkpoints WHERE id = ?")),
        shader_(file.prepare("SELECT blob FROM shaders WHERE hash = ?")) {}

  std::optional<Bytes> contents(uint64_t copy) override { return blob_in(contents_.with(copy)); }
  std::optional<Bytes> checkpoint(uint64_t copy) override {
    return blob_in(checkpoint_.with(copy));
  }

 protected:
  // Empty if the table `shaders` lacks it.
  std::optional<Bytes> listed_shader(Hash hash) {
    const std::string hex = to_hex(hash);
    return blob_in(shader_.with(std::string_view(hex)));
  }

  const FrameFile& file_;
  StoredSteps records_;

 private:
  std::optional<Bytes> blob_in(Statement& row) const {
    return row.step() ? std::optional(file_.blob(row.string(0))) : std::nullopt;
  }

  Statement contents_, checkpoint_, shader_;
};

}  // namespace fp
