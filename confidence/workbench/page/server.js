// The way to the server. A question may be asked at any time; changes go one by one, in the order made.
import { useLayoutEffect, useRef, useState } from "./vendor/hooks.js";
import { notify, set, state } from "./state.js";

const STOPPED = "The workbench has stopped. Start it again, and your work will be there.";

export async function call(route, body = {}, options = {}) {
  let data;
  try {
    data = await (await fetch(`workbench/${route}`, { method: "POST", body: JSON.stringify(body), ...options })).json();
  } catch {
    throw Object.assign(new Error(STOPPED), { code: "stopped" });
  }
  if (!data.error) return data.answer;
  const { message, code, problems } = data.error;
  const brief = problems?.map((problem) => `${problem.file}, line ${problem.line}: ${problem.message}.`).join("\n");
  throw Object.assign(new Error(brief ?? message), { code });
}

// A control that moved between the press and the release of a click would lose the click.
let released = Promise.resolve();
addEventListener("pointerdown", (event) => {
  if (event.button || event.target.closest("select")) return; // a menu that opens swallows the release
  released = new Promise((resolve) => {
    for (const end of ["pointerup", "pointercancel"]) addEventListener(end, () => setTimeout(resolve), { once: true });
    setTimeout(resolve, 2000);
  });
}, true);

async function takeStatus() {
  const status = await call("status", { known: state.status?.version });
  await released;
  if (status.version !== state.status?.version || state.stopped) set({ status: { ...state.status, ...status }, stopped: false });
}

let queue = Promise.resolve();
function inTurn(work) {
  const done = queue.then(work);
  queue = done.catch(() => {});
  return done;
}

const pending = new Set();

// `body` may be a function, if it depends on the changes before it.
export function change(route, body) {
  const done = inTurn(async () => {
    try {
      return await call(route, typeof body === "function" ? body() : body);
    } finally {
      await takeStatus();
    }
  });
  pending.add(done);
  return done.finally(() => pending.delete(done));
}

// It fails if any change that is still on its way does.
export const changesMade = () => Promise.all(pending);

export const refresh = () => inTurn(takeStatus).catch((error) => (error.code === "stopped" ? set({ stopped: STOPPED }) : notify(error.message, "bad")));

// The answer to a question, asked again when it or `depends` changes. The last answer stays while the next is
// awaited, and goes if that fails. One request is out at a time, so slow answers never pile up.
export function useAnswer(route, body, ...depends) {
  const key = JSON.stringify([body, depends, state.stopped]);
  const [result, setResult] = useState({});
  const latest = useRef({}).current;
  Object.assign(latest, { key, body });
  useLayoutEffect(() => {
    if (latest.asking || state.stopped) return;
    latest.asking = true;
    (async () => {
      for (let asked; asked !== latest.key; ) {
        asked = latest.key;
        const outcome = latest.body ? await call(route, latest.body).then((data) => ({ data }), (error) => ({ error })) : {};
        await released;
        if (asked === latest.key) setResult({ ...outcome, key: asked });
      }
      latest.asking = false;
    })();
  }, [key]);
  return { ...result, busy: result.key !== key };
}
