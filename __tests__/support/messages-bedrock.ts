import { createHash, createHmac } from "node:crypto";
import { writeFileSync } from "node:fs";
import { createServer, type IncomingMessage } from "node:http";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { listen, sendJson, textOf } from "./loopback.js";
import { relay } from "./messages-relay.js";
import type { MessagesServer } from "./messages-server.js";
import { tempFolder } from "./repo.js";

const REGION = "eu-west-1";
const KEYS = { id: "loopback-access-id", secret: "loopback-secret-83d1", session: "loopback-session-5be0" };
const BEARER = "loopback-bedrock-key-27aa";
const IDENTITY = "loopback-web-identity-90c4";

/** Bedrock's InvokeModel API in front of a Messages server, and an STS that gives out the keys it accepts. */
export async function startBedrock(messages: MessagesServer) {
  const { url, close } = await listen(
    createServer(async (incoming, response) => {
      const body = await textOf(incoming);
      if (incoming.url === "/") {
        const known = new URLSearchParams(body).get("WebIdentityToken") === IDENTITY;
        return void response.writeHead(known ? 200 : 403, { "content-type": "text/xml" }).end(known ? GRANT : DENIAL);
      }
      if (incoming.headers.authorization !== `Bearer ${BEARER}` && !isSigned(incoming, body)) {
        return sendJson(response, 403, { message: "The security token included in the request is invalid." });
      }
      const model = /^\/model\/global\.anthropic\.(.+)\/invoke-with-response-stream$/.exec(incoming.url ?? "")?.[1];
      if (!model) return sendJson(response, 400, { message: "The provided model identifier is invalid." });
      const answer = await relay(messages, incoming, { ...JSON.parse(body), model, stream: true });
      const text = await answer.text();
      if (!answer.ok) return sendJson(response, answer.status, { message: JSON.parse(text).error.message });
      response.writeHead(200, { "content-type": "application/vnd.amazon.eventstream" });
      response.end(Buffer.concat([...text.matchAll(/^data: (.*)$/gm)].map(([, event = ""]) => frameOf(event))));
    }),
  );

  const folder = tempFolder();
  const identityFile = join(folder, "identity");
  writeFileSync(identityFile, IDENTITY);
  return {
    ...{ url, close, identityFile },
    secrets: [KEYS.secret, KEYS.session],
    /** Leaves the AWS libraries nowhere else to look, and gives them no credentials yet. */
    env: {
      AWS_REGION: REGION,
      ANTHROPIC_BEDROCK_BASE_URL: url,
      AWS_ENDPOINT_URL: url,
      AWS_EC2_METADATA_DISABLED: "true",
      AWS_CONFIG_FILE: join(folder, "config"),
      AWS_SHARED_CREDENTIALS_FILE: join(folder, "credentials"),
    },
    logins: {
      keys: { AWS_ACCESS_KEY_ID: KEYS.id, AWS_SECRET_ACCESS_KEY: KEYS.secret, AWS_SESSION_TOKEN: KEYS.session },
      bearer: { AWS_BEARER_TOKEN_BEDROCK: BEARER },
      role: { AWS_ROLE_ARN: "arn:aws:iam::000000000000:role/review", AWS_WEB_IDENTITY_TOKEN_FILE: identityFile },
    },
  };
}

const GRANT = `<AssumeRoleWithWebIdentityResponse><AssumeRoleWithWebIdentityResult><Credentials>
<AccessKeyId>${KEYS.id}</AccessKeyId><SecretAccessKey>${KEYS.secret}</SecretAccessKey>
<SessionToken>${KEYS.session}</SessionToken><Expiration>2999-01-01T00:00:00Z</Expiration>
</Credentials></AssumeRoleWithWebIdentityResult></AssumeRoleWithWebIdentityResponse>`;
const DENIAL =
  "<ErrorResponse><Error><Code>AccessDenied</Code><Message>Not authorized</Message></Error></ErrorResponse>";

/** Works out the Signature Version 4 for itself. */
function isSigned({ method, url = "", headers }: IncomingMessage, body: string): boolean {
  const [, names = "", signature] = /SignedHeaders=(\S+), Signature=(\w+)$/.exec(headers.authorization ?? "") ?? [];
  const sha = (text: string): string => createHash("sha256").update(text).digest("hex");
  const date = String(headers["x-amz-date"]);
  const scope = [date.slice(0, 8), REGION, "bedrock", "aws4_request"];
  const lines = names.split(";").map((name) => `${name}:${headers[name]}\n`);
  const path = url.split("/").map(encodeURIComponent).join("/");
  const canonical = [method, path, "", lines.join(""), names, sha(body)].join("\n");
  const expected = [...scope, ["AWS4-HMAC-SHA256", date, scope.join("/"), sha(canonical)].join("\n")].reduce<Buffer>(
    (key, text) => createHmac("sha256", key).update(text).digest(),
    Buffer.from(`AWS4${KEYS.secret}`),
  );
  return signature === expected.toString("hex") && headers["x-amz-security-token"] === KEYS.session;
}

/** One event in AWS's binary framing. An error becomes Bedrock's own exception. */
function frameOf(event: string): Buffer {
  const failed = JSON.parse(event).type === "error";
  const fields = failed
    ? { ":message-type": "exception", ":exception-type": "throttlingException" }
    : { ":message-type": "event", ":event-type": "chunk" };
  const headers = Buffer.concat(
    Object.entries(fields).map(([name, value]) =>
      Buffer.from([name.length, ...Buffer.from(name), 7, 0, value.length, ...Buffer.from(value)]),
    ),
  );
  const content = failed ? { message: "Too many tokens" } : { bytes: Buffer.from(event).toString("base64") };
  const payload = Buffer.from(JSON.stringify(content));
  const lengths = Buffer.alloc(8);
  lengths.writeUInt32BE(16 + headers.length + payload.length);
  lengths.writeUInt32BE(headers.length, 4);
  return withChecksum(Buffer.concat([withChecksum(lengths), headers, payload]));
}

function withChecksum(bytes: Buffer): Buffer {
  // Early Node 20 has no `crc32`, but gzip's trailer holds one, little-endian.
  return Buffer.concat([bytes, gzipSync(bytes).subarray(-8, -4).reverse()]);
}
