import { expect, test } from "vitest";
import { connect, failNext, samplePull } from "../../support/github/connect.js";

test("an app is spelled as REST spells it, even where GraphQL drops the suffix", async () => {
  const { server } = await samplePull();
  failNext(server, "graphql", { body: { data: { viewer: { login: "reviewer" } } } });
  expect(await connect(server, { login: "reviewer[bot]" }).people.self()).toBe("reviewer[bot]");
});

test("without GraphQL a person is still known, and an app is never guessed", async () => {
  const { server } = await samplePull();
  server.fault = ({ route }) => (route === "graphql" ? "graphql-error" : undefined);
  expect(await connect(server, { login: "maintainer" }).people.self()).toBe("maintainer");
  expect(await connect(server, { login: "reviewer[bot]" }).people.self()).toBeUndefined();
});

test("write, maintain and admin can write, and each person is asked about once", async () => {
  const { server } = await samplePull();
  Object.assign(server.state.roles, { owner: "admin", triager: "triage" });
  const { people } = connect(server);
  const logins = ["owner", "maintainer", "author", "triager", "reader", "outsider", "owner"];
  expect(await Promise.all(logins.map(people.canWrite))).toEqual([true, true, true, false, false, false, true]);
  expect(server.requests).toHaveLength(6);
});

test("an outage is no answer about someone's permission", async () => {
  const { server } = await samplePull();
  server.fault = () => "503";
  await expect(connect(server).people.canWrite("maintainer")).rejects.toMatchObject({ kind: "unavailable" });
});
