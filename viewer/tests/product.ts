// Runs the built product, as a user would.
import { test as base, expect, type Page } from "@playwright/test";
import { execFileSync, spawn, type ChildProcess } from "node:child_process";
import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

export const build = join(fileURLToPath(import.meta.url), "../../../build");
export const frameproof = join(build, "linux/bin/frameproof");

/** A file in the folder that captures.ts fills. */
export const made = (name: string) => join(process.env.FRAMEPROOF_VIEWER_CAPTURES ?? "", name);

export function run(...words: string[]): string {
  return execFileSync(frameproof, words, { encoding: "utf8", stdio: "pipe", timeout: 300_000 });
}

/** The flags that let the viewer redo work. */
export const runtime = ["--runtime", "system"];

/** With these, only live bytes are shown. */
export const liveOnly = ["--runtime", "none"];

export const drawsOf = (name: string) =>
  (JSON.parse(run("draws", made(name), "--json")) as { event: number }[]).map(({ event }) => event);

/** The first value of a query, by SQLite's own shell. */
export function sqlValue(file: string, sql: string): string {
  return execFileSync("sqlite3", [file, sql], { encoding: "utf8" }).trim();
}

export function changedCopy(source: string, name: string, sql: string): string {
  copyFileSync(made(source), made(name));
  sqlValue(made(name), sql);
  return made(name);
}

export async function pointAt(
  page: Page,
  x: number,
  y: number,
  size = { width: 320, height: 180 },
) {
  const image = page.getByRole("img", { name: "Image" });
  await page.getByTitle("Actual size").click();
  await expect(page.getByTitle("Actual size")).toHaveText("100%");
  const box = await image.boundingBox();
  if (!box) throw new Error("there is no image");
  const corner = (outer: number, inner: number) => Math.round((outer - inner) / 2);
  return [
    box.x + corner(box.width, size.width) + x + 0.5,
    box.y + corner(box.height, size.height) + y + 0.5,
  ] as const;
}

/** The colour that a canvas shows at its centre. */
export function centreColour(page: Page, name = "Image"): Promise<number[]> {
  return page
    .getByRole("img", { name, exact: true })
    .evaluate((canvas: HTMLCanvasElement) => [
      ...(canvas.getContext("2d")?.getImageData(canvas.width / 2, canvas.height / 2, 1, 1).data ??
        []),
    ]);
}

interface Fixtures {
  environment: NodeJS.ProcessEnv;
  view: (...words: string[]) => Promise<string>;
}

export const test = base.extend<Fixtures>({
  /** What `view` runs in. A test may change it first. */
  // eslint-disable-next-line no-empty-pattern -- Playwright reads the pattern
  environment: ({}, provide) => provide({ ...process.env }),

  /** Starts `frameproof view`, and gives the address that it prints. */
  view: async ({ environment }, provide) => {
    const servers: ChildProcess[] = [];
    await provide(async (...words) => {
      const server = spawn(frameproof, ["view", ...words, "--no-open"], { env: environment });
      servers.push(server);
      let notes = "";
      server.stderr.on("data", (text) => (notes += text));
      for await (const line of createInterface(server.stdout)) return line;
      throw new Error(`the viewer did not start: ${notes}`);
    });
    for (const server of servers) server.kill();
  },

  /** Any exception, and anything that the page's policy blocks, fails the test. */
  page: async ({ page }, provide) => {
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on(
      "console",
      (message) => /Content.Security.Policy/.test(message.text()) && faults.push(message.text()),
    );
    await provide(page);
    expect(faults).toEqual([]);
  },
});
