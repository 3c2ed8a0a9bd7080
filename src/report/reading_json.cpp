#include "report/reading_json.h"

#include "report/output.h"

namespace fp {
namespace {

constexpr int kDeepestArguments = 64;

// Text that is not JSON, or is nested too deeply, is given as a string.
Json arguments_json(const std::string& arguments) {
  if (nests_deeper_than(kDeepestArguments, arguments)) return arguments;
  const Json parsed = Json::parse(arguments, nullptr, false);
  return parsed.is_discarded() ? Json(arguments) : parsed;
}

Json checkpoint_json(const CheckpointInfo& checkpoint) {
  return {{"id", checkpoint.id},
          {"event", checkpoint.event},
          {"kind", checkpoint.kind},
          {"pass", or_null(checkpoint.pass)},
          {"resource", checkpoint.resource},
          {"resource_name", checkpoint.resource_name},
          {"subresource", checkpoint.subresource},
          {"format", checkpoint.is_buffer() ? Json() : Json(checkpoint.format)},
          {"mip", checkpoint.mip},
          {"slice", checkpoint.slice},
          {"plane", checkpoint.plane},
          {"start", checkpoint.start},
          {"width", checkpoint.width},
          {"height", checkpoint.height},
          {"depth", checkpoint.depth},
          {"samples", checkpoint.samples},
          {"size", checkpoint.size},
          {"inferred", checkpoint.inferred},
          {"order_dependent", checkpoint.order_dependent},
          {"deferred", checkpoint.deferred},
          {"blob", checkpoint.blob}};
}

Json value_json(const SqlValue& value) {
  if (const auto* const integer = std::get_if<int64_t>(&value)) return *integer;
  if (const auto* const real = std::get_if<double>(&value)) return *real;
  if (const auto* const string = std::get_if<std::string>(&value)) return *string;
  return {};
}

}  // namespace

Json summary_json(const FileSummary& summary) {
  Json counts = Json::object();
  for (const auto& [table, rows] : summary.counts) counts[table] = rows;
  Json gaps = Json::array();
  for (const GapInfo& gap : summary.gaps) {
    gaps.push_back({{"kind", gap.kind},
                    {"event", or_null(gap.event)},
                    {"resource", or_null(gap.resource)},
                    {"reason", gap.reason}});
  }
  return {{"format_version", summary.format_version},
          {"size", summary.file_bytes},
          {"meta", summary.meta},
          {"counts", counts},
          {"gaps", gaps}};
}

void print_as_json(const FileSummary& summary) { print_json(summary_json(summary)); }

void print_as_json(EventReader& events, const MarkerTree& markers) {
  JsonArray array;
  Json element;  // Filled in place, which saves most of the allocations.
  while (const std::optional<EventInfo> event = events.next()) {
    element["id"] = event->id;
    element["call"] = event->call;
    element["arguments"] = arguments_json(event->arguments);
    element["submission"] = or_null(event->submission);
    element["markers"] = markers.path_names(event->marker);
    array.add(element);
  }
  array.finish();
}

void print_as_json(const std::vector<PassInfo>& passes) {
  JsonArray array;
  for (const PassInfo& pass : passes) {
    Json checkpoints = Json::array();
    for (const CheckpointInfo& checkpoint : pass.checkpoints) {
      checkpoints.push_back(checkpoint_json(checkpoint));
    }
    array.add({{"id", pass.id},
               {"first_event", pass.first_event},
               {"last_event", pass.last_event},
               {"draws", pass.draws},
               {"markers", pass.markers},
               {"checkpoints", checkpoints}});
  }
  array.finish();
}

void print_as_json(const std::vector<CheckpointInfo>& checkpoints) {
  JsonArray array;
  for (const CheckpointInfo& checkpoint : checkpoints) array.add(checkpoint_json(checkpoint));
  array.finish();
}

void print_as_json(UserQuery& query) {
  JsonArray array;
  Json element;
  while (const auto row = query.next()) {
    for (size_t i = 0; i < row->size(); ++i) element[query.columns()[i]] = value_json((*row)[i]);
    array.add(element);
  }
  array.finish();
}

}  // namespace fp
