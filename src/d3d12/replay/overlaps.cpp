#include "d3d12/replay/overlaps.h"

#include "d3d12/interpret/subresources.h"
#include "d3d12/stored/step_source.h"

namespace fp {
namespace {

struct Placed {
  Range bytes;
  bool is_texture = false;
  bool holds_data = false;
};

// By resource, its heap.
std::map<ObjectId, ObjectId> overlapping_resources(const FrameFile& file) {
  std::map<ObjectId, ObjectId> found;
  Statement row = file.prepare(R"(
    SELECT resource, heap FROM (
      SELECT resource, heap, start, start + size AS past, lead(start) OVER along AS next,
             max(start + size) OVER (along ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) AS reached
      FROM placements WINDOW along AS (PARTITION BY heap ORDER BY start))
    WHERE start < reached OR next < past)");
  while (row.step()) found[row.number<ObjectId>(0)] = row.number<ObjectId>(1);
  return found;
}

class OverlapSurvey {
 public:
  explicit OverlapSurvey(const FrameFile& file)
      : file_(file), heap_of_(overlapping_resources(file)) {}

  std::set<ObjectId> run() {
    if (heap_of_.empty()) return {};
    for (StoredSteps rows(file_); std::optional<StoredStep> row = rows.next();) {
      if (row->kind == std::to_underlying(steps::Kind::Submission)) {
        for (Placed* each : std::exchange(unused_, {})) each->holds_data = true;
      } else {
        step_from(file_.format(), std::move(*row)).visit([&](const auto& body) { see(body); });
      }
    }
    std::erase_if(textures_, [&](ObjectId id) { return apart_.contains(id); });
    return textures_;
  }

 private:
  void see(const auto&) {}

  void see(const steps::Restart&) {
    unused_.clear();
    heaps_.clear();
  }

  void see(const steps::Resource& resource) {
    const ResourceInfo& info = resource.info;
    if (!heap_of_.contains(info.id)) return;
    Placed& added = heaps_[heap_of_[info.id]][info.id] = {
        .bytes = {info.heap_offset, info.heap_offset + info.heap_bytes},
        .is_texture = !is_buffer(info.desc)};
    unused_.insert(&added);
    if (added.is_texture) textures_.insert(info.id);
  }

  void see(const steps::Destroyed& destroyed) {
    if (!heap_of_.contains(destroyed.id)) return;
    if (auto gone = heaps_[heap_of_[destroyed.id]].extract(destroyed.id))
      unused_.erase(&gone.mapped());
  }

  void see(const steps::Contents& contents) {
    std::set<ObjectId> filled;
    for (const Copy& copy : contents.plan.copies) {
      const ObjectId id = copy.region.resource;
      if (heap_of_.contains(id) && filled.insert(id).second) fill(heaps_[heap_of_[id]], id);
    }
  }

  void fill(std::map<ObjectId, Placed>& heap, ObjectId id) {
    if (!heap.contains(id)) return;
    Placed& own = heap[id];
    own.holds_data = true;
    for (const auto& [other_id, other] : heap) {
      if (other_id == id || !other.holds_data || other.bytes.first >= own.bytes.end ||
          own.bytes.first >= other.bytes.end || apart_.contains(other_id)) {
        continue;
      }
      if (own.is_texture || other.is_texture) apart_.insert(own.is_texture ? id : other_id);
    }
  }

  const FrameFile& file_;
  std::map<ObjectId, ObjectId> heap_of_;
  std::map<ObjectId, std::map<ObjectId, Placed>> heaps_;  // What lives in each.
  std::set<Placed*> unused_;                              // No submission has followed them yet.
  std::set<ObjectId> textures_, apart_;
};

}  // namespace

std::set<ObjectId> overlapping_textures(const FrameFile& file) { return OverlapSurvey(file).run(); }

}  // namespace fp
