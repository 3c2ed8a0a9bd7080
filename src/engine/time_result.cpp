#include "engine/time_result.h"

namespace fp {

TimeSpread spread_of(std::vector<int64_t> samples) {
  if (samples.empty()) return {};
  std::ranges::sort(samples);
  const auto quartile = [&](size_t which) {
    const size_t place = (samples.size() - 1) * which;
    const int64_t below = samples[place / 4];
    return below + (samples[(place + 3) / 4] - below) * static_cast<int64_t>(place % 4) / 4;
  };
  return {quartile(2), samples.front(), quartile(1), quartile(3), samples.back()};
}

int64_t TimeResult::sum_of_parts(std::string_view kind) const {
  int64_t sum = 0;
  for (const TimedRow& part : parts) {
    if (kind.empty() || part.kind == kind) sum += part.time.median;
  }
  return sum;
}

ExitCode TimeResult::exit_code() const {
  const bool is_empty = is_profile() ? events.empty() : submissions.empty();
  return gaps > 0 || !problems.empty() || is_empty ? ExitCode::Incomplete : ExitCode::Fine;
}

std::string capture_identity(const FrameFile& file) {
  std::string hashes;
  for (Statement row = file.prepare("SELECT ifnull(data, blob) FROM records ORDER BY id");
       row.step();)
    hashes += to_hex(hash_bytes(row.bytes(0)));
  return to_hex(hash_bytes(view_bytes(hashes.data(), hashes.size())));
}

std::pair<std::string, std::string> main_shader(const TimedRow& event) {
  for (const Stage stage : live::kLastStagesFirst) {
    const auto found = event.shaders.find(std::string(stage_name(stage)));
    if (found != event.shaders.end()) return *found;
  }
  return {};
}

const TimedRow* counterpart(const TimedRow& row, const TimeResult& other) {
  if (other.is_profile()) {
    const auto found = std::ranges::find_if(other.events, [&](const TimedRow& each) {
      return each.kind == row.kind && each.shaders == row.shaders;
    });
    return found == other.events.end() ? nullptr : &*found;
  }
  const auto found =
      std::ranges::lower_bound(other.events, row.first_event, {}, &TimedRow::first_event);
  return found == other.events.end() || found->first_event != row.first_event ? nullptr : &*found;
}

std::vector<Slowdown> slowdowns(const TimeResult& a, const TimeResult& b,
                                const TimeListing& listing) {
  // A profile's draws and dispatches that have no shader stay apart.
  std::map<std::pair<std::pair<std::string, std::string>, std::string>, Slowdown> by_shader;
  for (const TimedRow& in_a : a.events) {
    const TimedRow* const in_b = counterpart(in_a, b);
    if (!in_b) continue;
    if (std::max(in_a.time.median, in_b->time.median) < listing.threshold) continue;
    const auto shader = main_shader(in_a);
    Slowdown& group =
        by_shader.try_emplace({shader, a.is_profile() ? in_a.kind : ""}, shader).first->second;
    group.events += a.is_profile() ? in_a.total.calls : 1;
    if (a.is_profile()) std::tie(group.in_a, group.in_b) = std::pair(&in_a, in_b);
    group.a += in_a.time.median;
    group.b += in_b->time.median;
    group.margin += in_b->time.q1 - in_a.time.q3;
    if (const int64_t loss = in_b->time.median - in_a.time.median; loss > group.worst_loss) {
      group.worst_event = in_a.first_event;
      group.worst_loss = loss;
      group.worst_marker = in_a.marker;
    }
  }
  std::vector<Slowdown> list;
  for (auto& [shader, group] : by_shader) {
    if (group.b > group.a) list.push_back(std::move(group));
  }
  std::ranges::stable_sort(list, {}, [](const Slowdown& each) { return each.a - each.b; });
  if (listing.count > 0 && list.size() > listing.count) list.resize(listing.count);
  return list;
}

}  // namespace fp
