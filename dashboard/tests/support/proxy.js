// A reverse proxy that serves the server under a sub-path, and nothing outside it.
// With FROM_DISK set it serves the scripts and styles as they are on disk, so that a change needs no new binary.

import { once } from "node:events";
import { createReadStream } from "node:fs";
import { createServer, request } from "node:http";
import { pipeline } from "node:stream";

const PREFIX = "/lab/probe/";

/** @param {string} upstream */
export async function startProxy(upstream) {
  const proxy = createServer((incoming, outgoing) => {
    if (!incoming.url.startsWith(PREFIX)) return outgoing.writeHead(404).end();
    const [, asset, kind] = incoming.url.match(/\/assets\/([\w/-]+\.(js|css))$/) ?? [];
    if (asset && process.env.FROM_DISK) {
      outgoing.writeHead(200, { "content-type": kind === "js" ? "text/javascript" : "text/css" });
      return pipeline(createReadStream(new URL(`../../src/${asset}`, import.meta.url)), outgoing, () => {});
    }
    const { method, headers } = incoming;
    const forwarded = request(
      upstream + incoming.url.slice(PREFIX.length),
      { method, headers, agent: false },
      (reply) => {
        outgoing.writeHead(reply.statusCode, reply.headers).flushHeaders();
        pipeline(reply, outgoing, () => {});
      },
    );
    forwarded.on("error", () =>
      outgoing.headersSent ? outgoing.destroy() : outgoing.writeHead(502).end("Bad Gateway"),
    );
    incoming.pipe(forwarded);
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${proxy.address().port}${PREFIX}`,
    stop: () => proxy.close().closeAllConnections(),
  };
}
