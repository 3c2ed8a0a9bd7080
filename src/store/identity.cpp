#include "store/identity.h"

#include "format/byte_stream.h"

namespace fp {

Hash work_out_identity(const Database& database) {
  ByteWriter rows;
  for (const char* const sql :
       {"SELECT kind, ifnull(blob, data) FROM records ORDER BY id",
        "SELECT id, blob FROM checkpoints ORDER BY id", "SELECT id, blob FROM contents ORDER BY id",
        "SELECT 0, hash || blob FROM shaders ORDER BY hash"}) {
    for (Statement row = database.prepare(sql); row.step();) {
      const Hash hash = hash_bytes(row.bytes(1));
      rows.put(row.integer(0));
      rows.put(hash.high);
      rows.put(hash.low);
    }
    rows.put(uint64_t{rows.size()});  // So that no row can pass for one of the next table.
  }
  return hash_bytes(rows.view());
}

}  // namespace fp
