#include "d3d12/timeline/records.h"

#define FP_DEFINE(Record)                                    \
  template fp::Bytes fp::packed(const fp::records::Record&); \
  template fp::records::Record fp::unpacked(fp::ByteView);
FP_EACH_RECORD(FP_DEFINE)
#undef FP_DEFINE
