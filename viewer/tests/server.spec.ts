// The guards of `frameproof view`, tried against a server that the test starts.
import { expect } from "@playwright/test";
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { request, type IncomingMessage } from "node:http";
import { text } from "node:stream/consumers";
import { frameproof, made, test } from "./product";

interface Options {
  headers?: Record<string, string>;
  body?: string;
  token?: string;
}

async function ask(address: string, path: string, { headers, body, token }: Options = {}) {
  const url = new URL(path, address);
  token ??= new URL(address).searchParams.get("token") ?? "";
  if (token) url.searchParams.set("token", token);
  const method = body === undefined ? "GET" : "POST";
  const response = await new Promise<IncomingMessage>((resolve, reject) =>
    request(url, { method, headers, agent: false }, resolve).on("error", reject).end(body),
  );
  return { status: response.statusCode, headers: response.headers, body: await text(response) };
}

const sql = (address: string, body: string) => ask(address, "/api/sql", { body });

function refusal(...words: string[]): string {
  const done = spawnSync(frameproof, ["view", ...words, "--no-open"], {
    encoding: "utf8",
    timeout: 20_000,
  });
  expect([done.status, done.stdout]).toEqual([2, ""]);
  return done.stderr;
}

test("it listens on loopback alone", async ({ view }) => {
  const port = Number(new URL(await view(made("samples.frame"))).port);
  const suffix = `:${port.toString(16).toUpperCase().padStart(4, "0")}`;
  const listening = ["/proc/net/tcp", "/proc/net/tcp6"]
    .filter(existsSync)
    .flatMap((table) => readFileSync(table, "utf8").split("\n"))
    .map((line) => line.trim().split(/\s+/))
    .filter(([, local, , state]) => local?.endsWith(suffix) && state === "0A");
  expect(listening.map(([, local]) => local)).toEqual([`0100007F${suffix}`]);
});

test("every route needs this run's token", async ({ view }) => {
  const [address, another] = [await view(made("samples.frame")), await view(made("samples.frame"))];
  expect(address).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/\?token=[0-9a-f]{32}$/);
  for (const path of ["/", "/viewer.js", "/api/files", "/api/image?checkpoint=1"]) {
    expect((await ask(address, path)).status).toBe(200);
    for (const token of ["", address.slice(-32, -1), another.slice(-32)]) {
      expect((await ask(address, path, { token })).status).toBe(403);
    }
  }
  expect((await ask(address, "/api/sql", { token: "", body: "SELECT 1" })).status).toBe(403);
});

test("the routes that run a capture have the same guards, and an edit names no file", async ({
  view,
}) => {
  const address = await view(made("fragments.frame"));
  const edit = (rule: object) => ask(address, "/api/edit", { body: JSON.stringify([rule]) });
  for (const path of ["/api/runtime", "/api/stop", "/api/edit"]) {
    expect((await ask(address, path, { body: "", token: "" })).status).toBe(403);
    const headers = { Origin: "http://localhost:1" };
    expect((await ask(address, path, { body: "", headers })).status).toBe(403);
  }
  expect((await edit({ verb: "skip", pass: "1" })).body).toContain("allow the runtime first");
  expect(JSON.parse((await ask(address, "/api/runtime")).body).allowed).toEqual([]);

  await ask(address, "/api/runtime", { body: "" });
  const replace = { verb: "replace", pass: "1", stage: "ps" };
  writeFileSync(made("beside.hlsl"), "uint4 main() : SV_Target { return 1; }");
  for (const [rule, cause] of [
    [{ ...replace, file: made("beside.hlsl") }, "name no file"],
    [{ verb: "skip", marker: "a\nskip all" }, "cannot stand in a rule"],
    [{ verb: "skip all" }, "is no rule"],
  ] as const) {
    expect(await edit(rule)).toMatchObject({ status: 400, body: expect.stringContaining(cause) });
  }
});

test("it checks Host and Origin", async ({ view }) => {
  const address = await view(made("samples.frame"));
  const { port, origin } = new URL(address);
  const status = async (headers: Record<string, string>) =>
    (await ask(address, "/api/files", { headers })).status;
  expect(await status({ host: `localhost:${port}` })).toBe(200);
  expect(await status({ origin })).toBe(200);
  for (const name of ["other.test", "127.0.0.1.other.test", "localhost:1@other.test"]) {
    expect(await status({ host: `${name}:${port}` })).toBe(403);
  }
  for (const foreign of ["http://other.test", "null", "http://127.0.0.1:1"]) {
    expect(await status({ origin: foreign })).toBe(403);
  }
});

test("the page may load only its own files", async ({ view }) => {
  const { headers } = await ask(await view(made("samples.frame")), "/");
  expect(headers["content-security-policy"]).toMatch(/^default-src 'none'; script-src 'self';/);
  expect(headers["content-security-policy"]).not.toMatch(/unsafe|\*|data:/);
  expect(headers["x-content-type-options"]).toBe("nosniff");
  expect(headers["access-control-allow-origin"]).toBeUndefined();
});

test("SQL only reads", async ({ view }) => {
  const before = readFileSync(made("samples.frame"));
  const address = await view(made("samples.frame"));
  for (const statement of [
    "DELETE FROM gaps",
    "CREATE TEMP TABLE notes (line)",
    "PRAGMA user_version = 2",
    `ATTACH '${made("slices.frame")}' AS other`,
    `VACUUM INTO '${made("copy.frame")}'`,
    `SELECT load_extension('${made("absent")}')`,
    "SELECT 1; DELETE FROM gaps",
  ]) {
    const { status, body } = await sql(address, statement);
    expect([statement, status]).toEqual([statement, 400]);
    expect(body).toMatch(/not allowed|not authorized|more than one statement/);
  }
  expect(existsSync(made("copy.frame"))).toBe(false);
  expect(readFileSync(made("samples.frame")).equals(before)).toBe(true);
});

test("SQL has limits of rows, size and time", async ({ view }) => {
  const address = await view(made("samples.frame"));
  const endless = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n)";
  const { rows, truncated } = JSON.parse((await sql(address, `${endless} SELECT i FROM n`)).body);
  expect([rows.length, truncated]).toEqual([100_000, true]);
  expect((await sql(address, "SELECT zeroblob(20000000)")).body).toContain("too big");
  expect((await sql(address, `${endless} SELECT count(*) FROM n`)).body).toContain(
    "stopped after 10 seconds",
  );
  const odd = await sql(
    address,
    "SELECT 9007199254740993, 1e999, x'00ff', CAST(x'ff' AS TEXT), NULL",
  );
  expect(JSON.parse(odd.body).rows).toEqual([
    ["9007199254740993", "Infinity", "00ff", "\ufffd", null],
  ]);
});

test("a bad request is told why", async ({ view }) => {
  const address = await view(made("samples.frame"));
  for (const [path, status, words] of [
    ["/api/image", 400, "needs the parameter checkpoint"],
    ["/api/image?checkpoint=one", 400, "takes a whole number"],
    ["/api/image?checkpoint=99", 400, "1 to 4"],
    ["/api/image?checkpoint=1&file=1", 400, "there is no capture 1"],
    ["/samples.frame", 404, "there is no route"],
  ] as const) {
    expect(await ask(address, path)).toMatchObject({
      status,
      body: expect.stringContaining(words),
    });
  }
});

test("bad input stops it before it listens", async ({ view }) => {
  const file = made("samples.frame");
  expect(refusal(made("verify.json"))).toContain("verify.json");
  expect(refusal(file, "--port", "70000")).toContain("0 to 65535");
  expect(refusal(file, "--port", new URL(await view(file)).port)).toContain("in use");
  expect(refusal(file, "--report", made("absent.json"))).toContain("does not exist");
  expect(refusal(file, "--report", file)).toContain("not valid JSON");
  expect(refusal(made("slices.frame"), "--report", made("verify.json"))).toContain(
    "is not a report on",
  );
  writeFileSync(made("deep.json"), "[".repeat(100_000));
  expect(refusal(file, "--report", made("deep.json"))).toContain("nests more than 16 deep");
});

test("a report goes to its own capture, however it was saved", async ({ view }) => {
  const report = `\ufeff${readFileSync(made("verify.json"), "utf8").replaceAll("\n", "\r\n")}`;
  for (const encoding of ["utf8", "utf16le"] as const) {
    writeFileSync(made("saved.json"), report, encoding);
    const address = await view(
      made("slices.frame"),
      made("samples.frame"),
      "--report",
      made("saved.json"),
    );
    expect(JSON.parse((await ask(address, "/api/files")).body)).toMatchObject([
      { name: "slices.frame", report: null },
      { name: "samples.frame", report: { identical: 4 } },
    ]);
  }
});
