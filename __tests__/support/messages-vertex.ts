import { writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { listen, sendJson, textOf } from "./loopback.js";
import { relay } from "./messages-relay.js";
import type { MessagesServer } from "./messages-server.js";
import { tempFolder } from "./repo.js";

const TOKEN = "loopback-google-token-6d12";
const IDENTITY = "loopback-subject-token-c07e";
const MODELS =
  /^\/v1\/projects\/reviews\/locations\/europe-west1\/publishers\/anthropic\/models\/(.+):streamRawPredict$/;

/** Vertex AI in front of a Messages server, and the token service of Google's workload identity federation. */
export async function startVertex(messages: MessagesServer) {
  const { url, close } = await listen(
    createServer(async (incoming, response) => {
      const body = await textOf(incoming);
      if (incoming.url === "/token") {
        return new URLSearchParams(body).get("subject_token") === IDENTITY
          ? sendJson(response, 200, { access_token: TOKEN, token_type: "Bearer", expires_in: 3600 })
          : sendJson(response, 400, { error: "invalid_grant", error_description: "The audience does not match" });
      }
      const fail = (code: number, message: string): void => sendJson(response, code, { error: { code, message } });
      if (incoming.headers.authorization !== `Bearer ${TOKEN}`) return fail(401, "Invalid authentication credentials");
      const model = MODELS.exec(incoming.url ?? "")?.[1];
      if (!model) return fail(404, "Not found");
      const answer = await relay(messages, incoming, { ...JSON.parse(body), model });
      const text = await answer.text();
      if (answer.ok) response.writeHead(200, { "content-type": "text/event-stream" }).end(text);
      else fail(answer.status, JSON.parse(text).error.message);
    }),
  );

  const folder = tempFolder();
  const [identityFile, credentialsFile] = [join(folder, "identity"), join(folder, "credentials.json")];
  writeFileSync(identityFile, IDENTITY);
  const account = {
    type: "external_account",
    audience: "//iam.googleapis.com/projects/0/locations/global/workloadIdentityPools/ci/providers/github",
    subject_token_type: "urn:ietf:params:oauth:token-type:jwt",
    token_url: `${url}/token`,
    credential_source: { file: identityFile },
  };
  writeFileSync(credentialsFile, JSON.stringify(account));
  return {
    ...{ url, close, identityFile },
    token: TOKEN,
    env: {
      CLOUD_ML_REGION: "europe-west1",
      ANTHROPIC_VERTEX_PROJECT_ID: "reviews",
      ANTHROPIC_VERTEX_BASE_URL: `${url}/v1`,
      GOOGLE_APPLICATION_CREDENTIALS: credentialsFile,
    },
  };
}
