// Calls to the playground's server.

const HEADERS = { "X-Fanline-Playground": "1", "Content-Type": "application/json" };

async function call(path, options) {
  const response = await fetch(path, { headers: HEADERS, ...options });
  const body = await response.json().catch(() => ({}));
  if (!response.ok) throw new Error(body.error ?? `The playground answered ${response.status}.`);
  return body;
}

export const get = (path) => call(path);
export const post = (path, body) => call(path, { method: "POST", body: JSON.stringify(body) });
