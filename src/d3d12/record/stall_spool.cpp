#include "d3d12/record/stall_spool.h"

#include <numeric>

#include "d3d12/api/calls.h"
#include "d3d12/record/described_objects.h"
#include "d3d12/record/registry.h"
#include "d3d12/timeline/planner.h"

namespace fp::record {
namespace {

// Such objects never change, so they can be read without the session's lock.
class DescribeCreations : public api::Translator {
 public:
  explicit DescribeCreations(DescribedObjects& described) : described_(described) {}

  void* object(ObjectId id) override {
    if (const ObjectPtr named = registry().find(id); named && named->as<Creation>()) {
      described_.describe(named);
    }
    return api::pointer_for<void>(id);
  }

 private:
  DescribedObjects& described_;
};

void write_work(const TrailWork& work, Journal& journal, DescribedObjects& described) {
  described.describe(work.queue);
  if (work.awaited) {
    return journal.write(
        records::QueueCall{work.queue->id, encoded_wait(*work.awaited, work.value)});
  }
  records::Submission submission = submission_of(work);
  api::Arena arena;
  DescribeCreations describe(described);
  size_t calls = 0;
  for (const records::List& list : submission.lists) {
    calls += decode_tape(list.calls, arena, describe).size();
  }
  std::vector<uint32_t>& all = submission.plan.unreplayable;
  all.resize(calls);
  std::iota(all.begin(), all.end(), 0);
  journal.write(submission);
}

}  // namespace

records::Submission submission_of(const TrailWork& work) {
  records::Submission submission{work.queue->id};
  for (const SubmittedList& list : work.lists) {
    submission.lists.push_back({list.object->id, list.tape->calls.copy()});
  }
  return submission;
}

Bytes encoded_wait(const Object& fence, uint64_t value) {
  ByteWriter out;
  api::encode(out, api::queue::Wait{api::pointer_for<ID3D12Fence>(fence.id), value});
  return out.copy();
}

void write_stall_spool(const std::filesystem::path& path,
                       std::span<const TrailOfQueue* const> stalled, const StallCause& cause) {
  Journal journal(path);
  DescribedObjects described(journal, Changes::Ignored);
  journal.write(records::Meta{"first_frame", text("{}", presents() + 1)});
  journal.write(records::Missed{{GapKind::Hang, 0, ObjectId::None,
                                 "no capture ran when the GPU stopped, so the file has calls and "
                                 "shaders but no resources"}});
  uint64_t written = 0;
  for (const TrailOfQueue* queue : stalled) {
    if (queue->last_finished) {
      write_work(*queue->last_finished, journal, described);
      ++written;
    }
    write_work(queue->unfinished.front(), journal, described);
    journal.write(records::Stall{cause.cause, written++, queue->finished_calls, cause.detail});
  }
  journal.with_spool(&SpoolWriter::sync);
  journal.close();
}

}  // namespace fp::record
