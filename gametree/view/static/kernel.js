// Asking the kernel a question and getting its answer.

/**
 * The Python side answers `{id, ...request}` with `{id, ...reply}` or `{id, error}`.
 * @param {import("./types.js").Model} model
 * @param {AbortSignal} signal
 * @returns {(request: object) => Promise<any>}
 */
export function connect(model, signal) {
  /** @type {Map<string, (reply: any) => void>} */
  const waiting = new Map();
  /** @param {{id: string}} reply */
  const receive = (reply) => {
    waiting.get(reply.id)?.(reply);
    waiting.delete(reply.id);
  };
  model.on("msg:custom", receive);
  signal.addEventListener("abort", () => model.off("msg:custom", receive));
  return (request) =>
    new Promise((resolve, reject) => {
      const id = Math.random().toString(36).slice(2); // every view of the model hears each reply
      waiting.set(id, (reply) => (reply.error ? reject(new Error(reply.error)) : resolve(reply)));
      model.send({ id, ...request });
    });
}
