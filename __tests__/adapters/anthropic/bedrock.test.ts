import { writeFileSync } from "node:fs";
import { afterEach, expect, it, vi } from "vitest";
import { startBedrock } from "../../support/messages-bedrock.js";
import { connect, forTest } from "../../support/messages-client.js";
import { findings } from "../../support/messages-script.js";
import { startMessagesServer } from "../../support/messages-server.js";
import { startProxy } from "../../support/proxy.js";

const model = "global.anthropic.claude-opus-5-5";

afterEach(() => vi.unstubAllEnvs());

async function start(script = {}) {
  const messages = await forTest(startMessagesServer({ script }));
  const bedrock = await forTest(startBedrock(messages));
  // The AWS libraries read the process's own environment, which must hold nobody's real credentials.
  const signIn = (login: object, settings = {}) => {
    const env = { ...bedrock.env, ...login };
    for (const name of Object.keys(process.env)) if (name.startsWith("AWS_")) vi.stubEnv(name, undefined);
    for (const [name, value] of Object.entries(env)) if (name.startsWith("AWS_")) vi.stubEnv(name, value);
    return connect(env, { provider: "bedrock", ...settings });
  };
  return { messages, signIn, ...bedrock };
}

it.each(["keys", "bearer", "role"])("gets an answer when signed in by %s", async (login) => {
  const { messages, signIn, logins } = await start({ "lane:": findings({ title: "Größe" }) });
  const reply = await (await signIn(logins[login])).reply({ model });
  expect(reply.calls).toMatchObject([{ name: "submit_findings", input: { findings: [{ title: "Größe" }] } }]);
  expect(reply.tokens.outputTokens).toBe(messages.requests[0].usage.output_tokens);
});

it("assumes a role once, through the proxy, and keeps its keys secret", async () => {
  const [bedrock, proxy] = [await start(), await forTest(startProxy())];
  const { reply, secrets } = await bedrock.signIn({ ...bedrock.logins.role, HTTP_PROXY: proxy.url });
  await reply({ model });
  await reply({ model });
  const invoke = `POST ${bedrock.url}/model/${model}/invoke-with-response-stream`;
  expect(proxy.requests).toEqual([`POST ${bedrock.url}/`, invoke, invoke]);
  expect(bedrock.secrets.map(secrets.redact)).toEqual(["[REDACTED]", "[REDACTED]"]);
});

it("leaves signing in to a gateway that has its own Authorization", async () => {
  const { signIn, logins } = await start();
  const { reply } = await signIn(
    {},
    { headers: { authorization: `Bearer ${logins.bearer.AWS_BEARER_TOKEN_BEDROCK}` } },
  );
  expect((await reply({ model })).calls).toHaveLength(1);
});

it("is not sent the headers that the environment holds for an Anthropic gateway", async () => {
  const { signIn, logins } = await start();
  const ambient = { ANTHROPIC_CUSTOM_HEADERS: "Authorization: Bearer for-another-gateway" };
  vi.stubEnv("ANTHROPIC_CUSTOM_HEADERS", ambient.ANTHROPIC_CUSTOM_HEADERS);
  expect((await (await signIn({ ...logins.bearer, ...ambient })).reply({ model })).calls).toHaveLength(1);
});

it("names the remedy for wrong keys, no keys and a role that is refused", async () => {
  const { signIn, logins, identityFile } = await start();
  writeFileSync(identityFile, "another-identity");
  for (const [login, said] of [
    [{ ...logins.keys, AWS_SECRET_ACCESS_KEY: "another-secret" }, /token .* is invalid.*bedrock:InvokeModel/],
    [{}, /^Can't get AWS credentials.*Sign in to AWS first/],
    [logins.role, /^Can't get AWS credentials \(Not authorized\)/],
  ]) {
    const fault = await (await signIn(login)).fault({ model });
    expect(fault).toMatchObject({ kind: "setup", billable: false, message: expect.stringMatching(said) });
  }
});

it("says what a Bedrock model id looks like", async () => {
  const { signIn, logins } = await start();
  const fault = await (await signIn(logins.bearer)).fault({ model: "claude-opus-5-5" });
  expect(fault).toMatchObject({ kind: "setup", message: expect.stringContaining(`such as ${model}`) });
});

it("reads throttling inside the stream", async () => {
  const { signIn, logins } = await start({ "lane:": { ...findings(), fault: "stream-error" } });
  expect(await (await signIn(logins.bearer)).fault({ model })).toMatchObject({ kind: "throttled", billable: true });
});
