import { randomUUID } from "node:crypto";
import { writeFileSync } from "node:fs";
import { createServer } from "node:https";
import { join } from "node:path";
import { generate } from "selfsigned";
import { type Listening, listen } from "./loopback.js";
import { forward } from "./proxy.js";
import { tempFolder } from "./repo.js";

/** Serves a loopback server over HTTPS, with a certificate from a new private CA, whose own is in `caFile`. */
export async function startTlsFront(target: string): Promise<Listening & { caFile: string }> {
  const keys = { keyType: "ec", algorithm: "sha256" } as const;
  const ca = await generate([{ name: "commonName", value: `Loopback CA ${randomUUID()}` }], {
    ...keys,
    extensions: [{ name: "basicConstraints", cA: true, critical: true }],
  });
  const leaf = await generate([{ name: "commonName", value: "127.0.0.1" }], {
    ...keys,
    ca: { key: ca.private, cert: ca.cert },
    extensions: [{ name: "subjectAltName", altNames: [{ type: 7, ip: "127.0.0.1" }] }],
  });
  const caFile = join(tempFolder(), "ca.pem");
  writeFileSync(caFile, ca.cert);
  const server = createServer({ key: leaf.private, cert: leaf.cert }, (incoming, response) =>
    forward(incoming, response, new URL(target + incoming.url)),
  );
  return { ...(await listen(server)), caFile };
}
