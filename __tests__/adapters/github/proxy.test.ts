import { expect, onTestFinished, test } from "vitest";
import { connect, samplePull } from "../../support/github/connect.js";
import { startProxy } from "../../support/proxy.js";
import { startTlsFront } from "../../support/tls.js";

async function behindProxy() {
  const { server, pull } = await samplePull({ enterprise: true });
  const [front, proxy] = await Promise.all([startTlsFront(server.url), startProxy()]);
  onTestFinished(front.close);
  onTestFinished(proxy.close);
  const env = {
    GITHUB_API_URL: `${front.url}/api/v3`,
    GITHUB_GRAPHQL_URL: `${front.url}/api/graphql`,
    HTTPS_PROXY: proxy.url,
    NODE_EXTRA_CA_CERTS: front.caFile,
  };
  return { server, pull, proxy, front, env };
}

test("REST and GraphQL reach a server with a private CA through the proxy, or past it under NO_PROXY", async () => {
  const { server, pull, proxy, front, env } = await behindProxy();
  const direct = connect(server, { env: { ...env, NO_PROXY: "127.0.0.1" } });
  await direct.comments.create(1, await direct.people.self());
  expect(proxy.requests).toEqual([]);

  const proxied = connect(server, { env });
  await proxied.comments.create(1, await proxied.people.self());
  expect(new Set(proxy.requests)).toEqual(new Set([`CONNECT ${new URL(front.url).host}`]));
  expect(pull.comments.map(({ body }) => body)).toEqual(["github-actions[bot]", "github-actions[bot]"]);
});

test("an unknown CA or a malformed proxy is named, and the token is not sent", async () => {
  const { server, env } = await behindProxy();
  const read = (change: NodeJS.ProcessEnv) => connect(server, { env: { ...env, ...change } }).pulls.get(1);
  await expect(read({ NODE_EXTRA_CA_CERTS: undefined })).rejects.toThrow(/certificate.*NODE_EXTRA_CA_CERTS/);
  await expect(read({ HTTPS_PROXY: "socks5://127.0.0.1" })).rejects.toThrow("HTTPS_PROXY is not an HTTP proxy");
  expect(server.requests).toEqual([]);
});
