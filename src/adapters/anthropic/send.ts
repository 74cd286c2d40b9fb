import type { Model } from "../../core/model.js";
import type { Secrets } from "../../core/secrets.js";
import type { Connection } from "./connection.js";
import { faultOf } from "./faults.js";
import { readReply } from "./reply.js";
import { bodyOf, headersOf } from "./request.js";

export function modelOver({ client, remedies }: Connection, secrets: Secrets): Model {
  const { host } = new URL(client.baseURL);
  return {
    async send(request, { signal, onStart }) {
      if (signal.aborted) return { ok: false, fault: { kind: "aborted", message: "Stopped.", billable: false } };
      let accepted = false;
      try {
        const events = await client.messages.create(bodyOf(request), { headers: headersOf(request), signal });
        accepted = true;
        return { ok: true, reply: await readReply(events, onStart) };
      } catch (error) {
        if (signal.aborted) return { ok: false, fault: { kind: "aborted", message: "Stopped.", billable: true } };
        const fault = faultOf(error, { model: request.model, host, remedies, accepted });
        // Some gateways quote the credential that they refuse.
        return { ok: false, fault: { ...fault, message: secrets.redact(fault.message) } };
      }
    },
  };
}
