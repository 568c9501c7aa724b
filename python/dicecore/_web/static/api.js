// Talking to the server.

export class ApiError extends Error {
  /** @param {string} code @param {string} message */
  constructor(code, message) {
    super(message);
    this.code = code;
  }
}

/**
 * Sends a request and returns its JSON. The caller states the type, from types.d.ts.
 * @template Reply
 * @param {string} method @param {string} path @param {object} [body]
 * @returns {Promise<Reply>}
 */
export async function api(method, path, body) {
  const request = {
    method,
    headers: { "Content-Type": "application/json" },
    body: body && JSON.stringify(body),
  };
  const response = await fetch(`/api/${path}`, request).catch(() => {
    throw new ApiError("offline", "dicecore web is not running. Your game is saved.");
  });
  const reply = await response.json().catch(() => {
    throw new ApiError("server_error", "The server failed. Its terminal says why.");
  });
  if (!response.ok) throw new ApiError(reply.code, reply.message);
  return reply;
}
