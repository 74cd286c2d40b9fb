import { createServer, type IncomingMessage, request, type ServerResponse } from "node:http";
import { connect } from "node:net";
import { type Listening, listen } from "./loopback.js";

export interface ProxyServer extends Listening {
  /** What it was asked for, as `CONNECT host:port` or `POST http://host:port/path`. */
  requests: string[];
}

/** An HTTP proxy that reaches loopback servers only. With a `login`, `user:password`, it answers 407 to any other. */
export async function startProxy(login?: string): Promise<ProxyServer> {
  const requests: string[] = [];
  function refusal({ method, url, headers }: IncomingMessage, target: URL): number | undefined {
    requests.push(`${method} ${url}`);
    if (login && headers["proxy-authorization"] !== `Basic ${btoa(login)}`) return 407;
    return target.hostname === "127.0.0.1" ? undefined : 403;
  }

  const server = createServer((incoming, response) => {
    const target = new URL(incoming.url ?? "");
    const status = refusal(incoming, target);
    if (status) response.writeHead(status).end();
    else forward(incoming, response, target);
  });
  server.on("connect", (incoming, socket) => {
    const target = new URL(`http://${incoming.url}`);
    const status = refusal(incoming, target);
    socket.on("error", () => socket.destroy());
    if (status)
      return void socket.end(
        `HTTP/1.1 ${status} Refused\r\nProxy-Authenticate: Basic realm="loopback"\r\nConnection: close\r\n\r\n`,
      );
    const upstream = connect(Number(target.port), target.hostname, () => {
      socket.write("HTTP/1.1 200 Connection established\r\n\r\n");
      socket.pipe(upstream).pipe(socket);
    });
    upstream.on("error", () => socket.destroy());
    socket.on("close", () => upstream.destroy());
  });
  return { ...(await listen(server)), requests };
}

export function forward(incoming: IncomingMessage, response: ServerResponse, target: URL): void {
  const upstream = request(target, { method: incoming.method, headers: incoming.headers }, (answer) => {
    answer.on("error", () => response.destroy()).pipe(response.writeHead(answer.statusCode ?? 502, answer.headers));
  });
  incoming.pipe(upstream.on("error", () => response.destroy()));
}
