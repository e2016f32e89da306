// Calls to the playground's server.

const HEADERS = { "X-Fanline-Playground": "1", "Content-Type": "application/json" };

export class UnreachableError extends Error {}

async function call(path, options) {
  const response = await fetch(path, { headers: HEADERS, ...options }).catch(() => {
    throw new UnreachableError("Not sent: the playground has stopped. Start `fanline dev` again.");
  });
  const body = await response.json().catch(() => ({}));
  if (!response.ok) throw new Error(body.error ?? `The playground answered ${response.status}.`);
  return body;
}

export const get = (path) => call(path);
export const post = (path, body) => call(path, { method: "POST", body: JSON.stringify(body) });
