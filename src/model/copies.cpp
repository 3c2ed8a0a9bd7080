#include "model/copies.h"

namespace fp {

std::string_view kind_name(CopyKind kind) {
  switch (kind) {
    case CopyKind::Target: return "target";
    case CopyKind::Output: return "output";
    case CopyKind::Input: return "input";
    case CopyKind::Present: return "present";
    case CopyKind::Transfer: return "transfer";
    case CopyKind::Initial: return "initial";
    case CopyKind::CpuWrite: return "cpu_write";
    case CopyKind::Query: return "query";
    case CopyKind::Undefined: return "undefined";
    case CopyKind::Tile: return "tile";
    case CopyKind::Records: return "records";
    case CopyKind::Geometry: return "geometry";
    case CopyKind::Predicate: return "predicate";
    case CopyKind::Kept: return "kept";
  }
  return "unknown";
}

std::string_view kind_name(GapKind kind) {
  switch (kind) {
    case GapKind::OutputLimit: return "output_limit";
    case GapKind::Budget: return "budget";
    case GapKind::WrongState: return "wrong_state";
    case GapKind::Unsupported: return "unsupported";
    case GapKind::CopyFailed: return "copy_failed";
    case GapKind::ForeignList: return "foreign_list";
    case GapKind::UnmetWait: return "unmet_wait";
    case GapKind::Truncated: return "truncated";
    case GapKind::Fault: return "fault";
    case GapKind::SnapshotLimit: return "snapshot_limit";
    case GapKind::Hang: return "hang";
    case GapKind::Undefined: return "undefined";
    case GapKind::CaptureLimit: return "capture_limit";
  }
  return "unknown";
}

}  // namespace fp
