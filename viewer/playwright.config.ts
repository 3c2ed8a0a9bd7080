// Runs tests/ in the system's Chromium. Wine must be ready, as under `./dev exec`.
import { defineConfig } from "@playwright/test";
import { execFileSync } from "node:child_process";

const chromium =
  process.env.FRAMEPROOF_CHROMIUM ??
  execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();

export default defineConfig({
  testDir: "tests",
  globalSetup: "./tests/captures.ts",
  workers: 2,
  reporter: "list",
  timeout: 120_000,
  expect: { timeout: 20_000 },
  use: {
    viewport: { width: 1440, height: 860 },
    actionTimeout: 20_000,
    launchOptions: { executablePath: chromium, args: ["--disable-gpu", "--disable-quic"] },
  },
});
