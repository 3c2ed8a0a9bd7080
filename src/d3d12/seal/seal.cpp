#include "d3d12/seal/seal.h"

#include <charconv>
#include <deque>

#include "d3d12/recording/record_limits.h"
#include "d3d12/seal/copy_tables.h"
#include "d3d12/seal/draw_tables.h"
#include "d3d12/seal/kept_snapshots.h"
#include "d3d12/seal/stall_table.h"
#include "format/spool.h"
#include "store/stored_record.h"

namespace fp {
namespace {

class Sealer {
 public:
  explicit Sealer(FrameWriter& file)
      : file_(file),
        events_(file),
        copies_(file),
        pipelines_(file),
        objects_(pipelines_),
        read_(file, objects_),
        draws_(file, objects_, read_),
        stalls_(file),
        insert_snapshot_(file.prepare("INSERT INTO snapshots VALUES (?, ?, ?, ?, ?)")),
        insert_record_(file.prepare("INSERT INTO records VALUES (?, ?, ?, ?)")),
        insert_placement_(file.prepare("INSERT OR IGNORE INTO placements VALUES (?, ?, ?)")) {}

  SealSummary read(SpoolReader& spool, KeptChunks kept, const Disassembler& disassembler,
                   const std::function<void(uint64_t, uint64_t)>& progress) {
    const uint64_t total = spool.bytes_left();
    for (uint64_t index = 0; index < kept.end; ++index) {
      std::optional<Chunk> chunk = spool.next();
      if (!chunk) break;
      if (index < kept.first) continue;
      if (progress) progress(total - spool.bytes_left(), total);
      if (chunk->kind == kBlobChunk) {
        file_.add_blob(chunk->hash, chunk->bytes);
        pipelines_.see_blob(chunk->hash, chunk->bytes);
        continue;
      }
      if (chunk->kind == std::to_underlying(records::Kind::Data))
        read_.see(unpacked<records::Data>(chunk->bytes));
      held_.push_back(std::move(*chunk));
      while (!held_.empty() && !read_.waits()) add_first_held(true);
    }
    while (!held_.empty()) add_first_held(false);
    if (std::string why = why_cut_short(spool, kept); !why.empty()) {
      copies_.add({GapKind::Truncated, 0, ObjectId::None, std::move(why)},
                  events_.events() ? std::optional(events_.events()) : std::nullopt);
    }
    events_.finish();
    copies_.finish();
    std::vector<std::string> stalls = stalls_.finish(copies_);
    pipelines_.disassemble(disassembler);
    const auto count = [](int64_t number) { return static_cast<uint64_t>(number); };
    return {count(events_.frames()), count(events_.events()),
            count(copies_.passes()), count(copies_.checkpoints()),
            count(copies_.gaps()),   snapshots_,
            std::move(stalls)};
  }

 private:
  // A submission, and all behind it, is held until the bytes that its calls read have come.
  void add_first_held(bool may_wait) {
    const Chunk& chunk = held_.front();
    records::visit(chunk.kind, chunk.bytes, [&]<class Record>(const Record& record) {
      if constexpr (std::is_same_v<Record, records::Submission>) {
        read_.use(record.plan);
        if (may_wait && read_.waits()) return;
      }
      check_limits(Record::kind, chunk.bytes);
      if (add(record)) store_record(chunk);
      held_.pop_front();
    });
  }

  void store_record(const Chunk& chunk) {
    if (chunk.bytes.size() <= kLargestRecordInRow) {
      insert_record_.run(++records_, chunk.kind, ByteView(chunk.bytes), std::nullopt);
      return;
    }
    file_.add_blob(chunk.hash, chunk.bytes);
    insert_record_.run(++records_, chunk.kind, std::nullopt, to_hex(chunk.hash));
  }

  // Each returns whether replay needs the record, since no table has all that it says.
  bool add(const auto& record) {
    if constexpr (requires { objects_.add(record); }) objects_.add(record);
    return true;
  }

  bool add(const records::Meta& meta) {
    if (meta.key == "first_frame" && events_.events() > 0) return false;
    file_.set_meta(meta.key, meta.value);
    whole_run_ |= meta.key == "whole_run";
    if (meta.key == "first_frame") {
      int64_t frame = 1;
      std::from_chars(meta.value.data(), meta.value.data() + meta.value.size(), frame);
      events_.set_first_frame(frame);
    }
    return false;
  }

  bool add(const records::Shader& shader) {
    pipelines_.add(shader);
    return false;
  }

  bool add(const records::Data& data) {
    copies_.add(data);
    return false;
  }

  bool add(const records::Missed& missed) {
    copies_.add(missed.gap, next_event().event);
    return false;
  }

  bool add(const records::Snapshot& mark) {
    // Its list ends with the dispatch and Close.
    insert_snapshot_.run(mark.number, events_.events() - 1, to_hex(mark.shader), mark.frame,
                         mark.submission);
    ++snapshots_;
    return false;
  }

  bool add(const records::Stall& stall) {
    stalls_.add(stall);
    return false;
  }

  bool add(const records::End&) {
    ended_ = true;
    return false;
  }

  bool add(const records::Resource& resource) {
    const ResourceInfo& info = resource.info;
    copies_.add(info);
    objects_.add(resource);
    if (info.heap != ObjectId::None) insert_placement_.run(info.id, info.heap, info.heap_offset);
    return true;
  }

  bool add(const records::Created& created) {
    pipelines_.add(created);
    objects_.add(created);
    return true;
  }

  bool add(const records::Exported& exported) {
    pipelines_.add(exported);
    objects_.add(exported);
    return true;
  }

  bool add(const records::Name& name) {
    copies_.add(name);
    pipelines_.add(name);
    return true;
  }

  bool add(const records::Queue& queue) {
    queue_types_[queue.id] = queue.desc.Type;
    objects_.add(queue);
    return true;
  }

  bool add(const records::Contents& contents) {
    copies_.add(contents.plan, std::array{next_event()});
    return true;
  }

  bool add(const records::Structure& structure) {
    copies_.add(structure.plan, std::array{next_event()});
    return true;
  }

  bool add(const records::Submission& submission) {
    add_work(submission.queue);
    const std::vector<EventPlace> places = events_.add(submission, queue_types_[submission.queue]);
    draws_.add(submission, places, copies_.passes() + 1);
    copies_.add(submission.plan, places);
    return true;
  }

  bool add(const records::QueueCall& call) {
    add_work(call.queue);
    events_.add(call);
    return true;
  }

  bool add(const records::Present& present) {
    add_work(present.queue);
    copies_.add(present.plan, std::array{events_.add(present)});
    return true;
  }

  void add_work(ObjectId queue) { stalls_.add_work(queue, records_ + 1, next_event().event); }

  std::string why_cut_short(const SpoolReader& spool, KeptChunks kept) const {
    if (kept.snapshots)
      return kept.cut_short ? "a last snapshot was not finished, and is left out" : "";
    if (spool.bytes_left() > 0) {
      return text("the last {} bytes of the spool are cut short or damaged", spool.bytes_left());
    }
    // A whole run ends with its process, which leaves no last record.
    return ended_ || whole_run_ ? "" : "the program ended before the capture did";
  }

  EventPlace next_event() const { return {events_.events() + 1}; }

  FrameWriter& file_;
  EventTables events_;
  CopyTables copies_;
  PipelineTables pipelines_;
  SealedObjects objects_;
  ReadCopies read_;
  DrawTables draws_;
  StallTable stalls_;
  Statement insert_snapshot_;
  Statement insert_record_;
  Statement insert_placement_;
  std::map<ObjectId, D3D12_COMMAND_LIST_TYPE> queue_types_;
  std::deque<Chunk> held_;
  int64_t records_ = 0;
  uint64_t snapshots_ = 0;
  bool whole_run_ = false;
  bool ended_ = false;
};

}  // namespace

SealSummary seal(const std::filesystem::path& spool, const std::filesystem::path& output,
                 const std::map<std::string, std::string>& meta, const Disassembler& disassembler,
                 const std::function<void(uint64_t, uint64_t)>& progress) {
  SpoolReader reader(spool);
  FrameWriter file(output);
  file.set_meta("api", "d3d12");
  for (const auto& [key, value] : meta) file.set_meta(key, value);
  const SealSummary summary = Sealer(file).read(reader, kept_chunks(spool), disassembler, progress);
  file.commit();
  return summary;
}

}  // namespace fp
