import type { ChildProcess } from "node:child_process";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, it } from "vitest";
import { runCli } from "../support/bundle.js";
import { verdict } from "../support/messages-script.js";
import { startMessagesServer } from "../support/messages-server.js";
import { runInProcess } from "./in-process.js";
import { BRIEFLY, injectionFound, sampleRepo } from "./sample.js";

const server = await startMessagesServer();
const { env } = server;
afterAll(() => server.close());

const OUTPUT = ".git/review-loop/output/review.json";
const written = (cwd: string) => JSON.parse(readFileSync(join(cwd, OUTPUT), "utf8"));

// Windows ends a process outright instead of delivering a signal to it.
it.skipIf(process.platform === "win32")("writes what it knows at a signal, and the next run resumes", async () => {
  const cwd = sampleRepo().root;
  for (const signal of ["SIGINT", "SIGTERM"] as const) {
    let command: ChildProcess | undefined;
    server.reset({
      ...injectionFound,
      "verify:": () => {
        command?.kill(signal);
        return { fault: "stall" };
      },
    });
    rmSync(join(cwd, OUTPUT), { force: true });
    const stopped = await runCli(BRIEFLY, { cwd, env, onStart: (child) => (command = child) });
    expect(stopped).toMatchObject({ code: 3, stdout: expect.stringContaining(`(${signal})`) });
    expect(written(cwd)).toMatchObject({ verdict: "incomplete", findings: [{ status: "unconfirmed" }] });
  }
  expect(server.requestsFor("lane:")).toEqual([]);

  const { evidence } = written(cwd).findings[0];
  server.reset({ "verify:": verdict("verified", { priority: "P0", evidence }) });
  expect((await runInProcess(BRIEFLY, { cwd, env })).code).toBe(1);
  expect(server.requestsFor("lane:")).toEqual([]);
});

it("stops at the timeout that the settings file gives", async () => {
  const cwd = sampleRepo({ ".github/review-loop.yml": "timeout: 1s\n" }).root;
  server.reset({ "": { fault: "stall" } });
  const run = await runCli([], { cwd, env });
  expect(run.code).toBe(3);
  expect(written(cwd)).toMatchObject({
    verdict: "incomplete",
    reason: expect.stringContaining("timeout of 1 second."),
    files: [{ path: "src/find.js", status: "unreviewed" }],
  });
});

it("keeps its files and exit code when both pipes are closed", async () => {
  const cwd = sampleRepo().root;
  server.reset();
  const onStart = (child: ChildProcess) => {
    child.stdout?.destroy();
    child.stderr?.destroy();
  };
  expect((await runCli(BRIEFLY, { cwd, env, onStart })).code).toBe(0);
  expect(written(cwd).verdict).toBe("pass");
});
