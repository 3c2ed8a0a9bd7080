// Makes the captures that the tests open, once for the whole run.
import { execFileSync } from "node:child_process";
import { copyFileSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { build, made, run } from "./product";

function capture(name: string, flags: string[], program: string, ...words: string[]): void {
  copyFileSync(join(build, "windows/bin", program), made(program));
  run("capture", "-o", made(name), ...flags, "--", made(program), ...words);
}

export default function makeCaptures(): (() => void) | undefined {
  // Naming the folder of an earlier run saves the wait.
  if (process.env.FRAMEPROOF_VIEWER_CAPTURES) return undefined;
  const folder = mkdtempSync(join(tmpdir(), "frameproof-viewer-"));
  process.env.FRAMEPROOF_VIEWER_CAPTURES = folder;
  const early = ["--frame", "6", "--quit"];
  capture("particles.frame", early, "particles.exe", "--size", "320x180", "--step", "0.125");
  capture("slower.frame", early, "particles.exe", "--size", "320x180", "--step", "0.0625");
  capture("samples.frame", [], "scenes.exe", "every_sample");
  capture("slices.frame", [], "scenes.exe", "mips_slices_and_volumes");
  capture("indirect.frame", [], "scenes.exe", "shader_writes_count_and_draws");
  capture("transfers.frame", [], "scenes.exe", "inputs_that_transfers_wrote");
  const noTransfers = ["--kind", "target", "--kind", "output"];
  capture("filtered.frame", noTransfers, "scenes.exe", "inputs_that_transfers_wrote");
  capture("typeless.frame", [], "scenes.exe", "typeless_inputs");
  capture("parts.frame", [], "scenes.exe", "parts_of_resources");
  capture("strips.frame", [], "scenes.exe", "strips_with_and_without_cuts");
  capture("empty.frame", [], "scenes.exe", "bindings_with_no_resource");
  capture("renamed.frame", [], "scenes.exe", "buffer_with_two_names");
  capture("fragments.frame", [], "scenes.exe", "each_way_to_fail");
  capture("commands.frame", [], "scenes.exe", "commands_over_one_another");
  capture("stages.frame", [], "scenes.exe", "tessellated_and_mirrored");
  capture("bindless.frame", [], "scenes.exe", "texture_chosen_by_a_constant");
  capture("numbered.frame", [], "scenes.exe", "numbered_draws");
  capture("chain.frame", [], "scenes.exe", "chain_of_causes");
  capture("faults.frame", [], "scenes.exe", "faults_of_threads");
  run(
    "capture",
    "-o",
    made("cube.frame"),
    ...early,
    "--",
    "vkcube",
    "--width",
    "320",
    "--height",
    "180",
  );
  const engine = join(build, "../tests/system/engine.py");
  execFileSync("python3", [engine, made("engine.frame")], { stdio: "pipe" });
  writeFileSync(made("verify.json"), run("verify", made("samples.frame"), "--json"));
  return () => rmSync(folder, { recursive: true });
}
