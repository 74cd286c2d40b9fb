import { writeFileSync } from "node:fs";
import { afterEach, expect, it, vi } from "vitest";
import { connect, forTest } from "../../support/messages-client.js";
import { httpError } from "../../support/messages-script.js";
import { startMessagesServer } from "../../support/messages-server.js";
import { startVertex } from "../../support/messages-vertex.js";
import { startProxy } from "../../support/proxy.js";

afterEach(() => vi.unstubAllEnvs());

async function start(script = {}) {
  // Google's library reads the process's own environment.
  for (const name of Object.keys(process.env)) if (/^(https?|no)_proxy$/i.test(name)) vi.stubEnv(name, undefined);
  vi.stubEnv("METADATA_SERVER_DETECTION", "none");
  const messages = await forTest(startMessagesServer({ script }));
  const vertex = await forTest(startVertex(messages));
  return { ...vertex, signIn: (env = {}) => connect({ ...vertex.env, ...env }, { provider: "vertex" }) };
}

it("gets an answer with a federated token, which it keeps secret", async () => {
  const { signIn, token } = await start();
  const { reply, secrets } = await signIn();
  expect((await reply()).calls).toMatchObject([{ name: "submit_findings" }]);
  expect(secrets.redact(token)).toBe("[REDACTED]");
});

it("gets the token once, and the answers, through the proxy", async () => {
  const [{ signIn }, proxy] = [await start(), await forTest(startProxy())];
  vi.stubEnv("HTTP_PROXY", proxy.url);
  const { reply } = await signIn({ HTTP_PROXY: proxy.url });
  await reply();
  await reply();
  expect(proxy.requests.map((line) => line.split(" ")[0])).toEqual(["CONNECT", "POST", "POST"]);
});

it("minds no proxy that it has no use for", async () => {
  const { reply } = await (await start()).signIn({ http_proxy: "socks5://proxy.invalid", NO_PROXY: "*" });
  expect((await reply()).calls).toHaveLength(1);
});

it("leaves signing in to a gateway that has its own Authorization", async () => {
  const { env, token } = await start();
  const settings = { provider: "vertex", headers: { Authorization: `Bearer ${token}` } };
  const missing = `${env.GOOGLE_APPLICATION_CREDENTIALS}.missing`;
  const { reply } = await connect({ ...env, GOOGLE_APPLICATION_CREDENTIALS: missing }, settings);
  expect((await reply()).calls).toHaveLength(1);
});

it("names the remedy for a refused identity and for a missing file", async () => {
  const { signIn, identityFile } = await start();
  writeFileSync(identityFile, "another-identity");
  for (const [env, said] of [
    [{}, /^Can't get Google credentials .*audience does not match.*Sign in to Google/],
    [{ GOOGLE_APPLICATION_CREDENTIALS: `${identityFile}.missing` }, /ENOENT.*GOOGLE_APPLICATION_CREDENTIALS/],
  ]) {
    const fault = await (await signIn(env)).fault();
    expect(fault).toMatchObject({ kind: "setup", billable: false, message: expect.stringMatching(said) });
  }
});

it("reads Google's errors", async () => {
  const { fault } = await (await start({ "lane:": httpError(429, { message: "Quota exceeded" }) })).signIn();
  expect(await fault()).toMatchObject({ kind: "throttled", message: expect.stringContaining("(429: Quota exceeded)") });
  const { kind, message } = await fault({ model: "claude-typo" });
  expect(kind).toBe("setup");
  expect(message).toMatch(/no model claude-typo.*enabled for reviews and offered in europe-west1/);
});
