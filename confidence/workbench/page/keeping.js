// Keeps `state.kept` in two places: in the tab, at once, for a reload; and on the server, for a restart, after
// which the page may have another address and so none of the browser's storage.
import { call } from "./server.js";
import { onChange, set, state } from "./state.js";

const PAUSE = 200; // milliseconds

export async function restore() {
  const name = `kept ${state.status.folder}/${state.status.file}`;
  let sent = await call("kept");
  let waiting;
  set({ kept: JSON.parse(sessionStorage.getItem(name)) ?? sent });
  const sending = new Set(Object.keys(state.kept));

  async function send(options) {
    const now = state.kept;
    const keys = [...sending].filter((key) => JSON.stringify(now[key]) !== JSON.stringify(sent[key]));
    if (!keys.length) return;
    await call("keep", { changes: Object.fromEntries(keys.map((key) => [key, now[key] ?? null])) }, options).then(() => (sent = now), () => {});
  }

  onChange(({ kept, stopped }) => {
    if (!kept && stopped !== false) return;
    for (const key of Object.keys(state.kept)) sending.add(key);
    clearTimeout(waiting);
    waiting = setTimeout(send, PAUSE);
    try {
      sessionStorage.setItem(name, JSON.stringify(state.kept));
    } catch {
      sessionStorage.removeItem(name); // it is full, so a reload must take the server's
    }
  });
  addEventListener("pagehide", () => send({ keepalive: true }));
}
