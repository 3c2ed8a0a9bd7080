#include "d3d12/record/stall_spool.h"

#include <numeric>

#include "base/text.h"
#include "d3d12/api/calls.h"
#include "d3d12/plan/summary.h"
#include "d3d12/record/described_objects.h"
#include "d3d12/record/registry.h"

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
    return described.write(
        journal, steps::QueueCall{work.queue->id, encoded_wait(*work.awaited, work.value)});
  }
  steps::Submission submission = submission_of(work);
  DescribeCreations describe(described);
  const Summary summary = summarise(tapes_of(submission), no_objects(), &describe);
  std::vector<uint32_t>& all = submission.plan.unreplayable;
  all.resize(summary.last_calls.empty() ? 0 : summary.last_calls.back() + 1);
  std::iota(all.begin(), all.end(), 0);
  described.write(journal, submission);
}

}  // namespace

steps::Submission submission_of(const TrailWork& work) {
  steps::Submission submission{work.queue->id};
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
  DescribedObjects described(Changes::Ignored);
  journal.write(steps::Meta{"first_frame", text("{}", presents() + 1)});
  journal.write(steps::Missed{{GapKind::Hang, 0, ObjectId::None,
                               "no capture ran when the GPU stopped, so the file has calls and "
                               "shaders but no resources"}});
  uint64_t written = 0;
  for (const TrailOfQueue* queue : stalled) {
    if (queue->last_finished) {
      write_work(*queue->last_finished, journal, described);
      ++written;
    }
    write_work(queue->unfinished.front(), journal, described);
    journal.write(steps::Stall{cause.cause, written++, queue->finished_calls, cause.detail});
  }
  journal.with_spool(&SpoolWriter::sync);
  journal.close();
}

}  // namespace fp::record
