#include "base/text.h"
#include "seal/sealer.h"

namespace fp {
namespace {

Hash hash_in(const FrameFile& file, const Statement& row, int column) {
  const std::string hex = row.string(column);
  const std::optional<Hash> hash = hash_from_hex(hex);
  if (!hash) file_is_damaged(file.path().string(), text("'{}' is not the hash of a blob", hex));
  return *hash;
}

// These steps were only in the spool. What they said is in the file's rows.
void add_spool_records(const FrameFile& file, FrameWriter& tables, StepTables& all) {
  all.add(stored_step(steps::Meta{.key = "first_frame", .value = file.meta("first_frame")}));
  for (Statement row = file.prepare("SELECT hash, stage, order_dependent FROM shaders");
       row.step();) {
    const Hash hash = hash_in(file, row, 0);
    if (!tables.blob(hash))
      file_is_damaged(file.path().string(), text("blob {} is missing", to_hex(hash)));
    all.add(stored_step(steps::Shader{
        .hash = hash, .stage = row.string(1), .order_dependent = row.integer(2) != 0}));
  }
  for (Statement row = file.prepare(
           "SELECT 1, id, blob FROM checkpoints UNION ALL SELECT 0, id, blob FROM contents");
       row.step();) {
    const steps::Data data{
        .checkpoint = row.integer(0) != 0, .copy = row.number(1), .blob = hash_in(file, row, 2)};
    all.see(data);
    all.add(stored_step(data));
  }
}

}  // namespace

void derive_tables(const ApiTables& api, const FrameFile& file, FrameWriter& tables) {
  const std::unique_ptr<StepTables> made = api.make(tables);
  StepTables& all = *made;
  add_spool_records(file, tables, all);
  for (StoredSteps rows(file); std::optional<StoredStep> row = rows.next();)
    all.add({row->kind,
             api.upgraded(file.format(), steps::known_kind(row->kind), std::move(row->bytes))});
  all.finish();
  tables
      .prepare(
          "UPDATE main.shaders AS own SET (blob, disassembly_error, disassembly) ="
          " (s.blob, s.disassembly_error, s.disassembly)"
          " FROM stored.shaders AS s WHERE s.hash = own.hash")
      .run();
  all.disassemble();
}

}  // namespace fp
