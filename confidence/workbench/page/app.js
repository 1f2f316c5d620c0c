// What the views share: the draft of the rules, the open conversations, and the way to the server.

export const app = {
  text: "", // the draft
  saved: "", // the file, as last read or written
  stamp: "", // empty while there is no file
  checked: null, // what `check` said of the draft
  usable: null, // the latest draft without errors, which the views go on using while it has some
  table: null, // its rules, behaviours and facts
  revision: null,
  conversations: [],
  handle: null,
  turn: 0, // 0 leaves the choice to the view
  facts: { phase: "deepening", evidence: "contradictory" },
};

const changes = new EventTarget();
export const on = (name, listener) => changes.addEventListener(name, listener);
export const announce = (name) => changes.dispatchEvent(new Event(name));

export async function call(route, body = {}) {
  let reply;
  try {
    reply = await fetch(`workbench/${route}`, { method: "POST", body: JSON.stringify(body) });
  } catch {
    throw new Error("The workbench has stopped. Start it again on the same --port; your edits are still on this page.");
  }
  const data = await reply.json();
  if (!data.error) return data;
  const { message, code, problems } = data.error;
  const brief = problems?.map((problem) => `${problem.message}. ${problem.help}`).join("\n");
  throw Object.assign(new Error(message), { code, brief });
}

// Runs `work` one at a time, and once more if it was asked for meanwhile. Slow answers then never pile up,
// and the last word is always about the present state.
export function coalesced(work) {
  let running = null;
  let again = false;
  const run = async () => {
    try {
      do {
        again = false;
        await work(() => again);
      } while (again);
    } finally {
      running = null;
    }
  };
  return () => {
    again = Boolean(running);
    return (running ??= run());
  };
}

export const check = coalesced(async (stale) => {
  const { text } = app;
  const checked = await call("check", { text });
  if (stale() || text !== app.text) return;
  app.checked = checked;
  if (checked.table) Object.assign(app, { usable: text, table: checked.table, revision: checked.rules_revision });
  announce("checked");
});

export function setDraft(text) {
  app.text = text;
  announce("draft");
  return check();
}

export function shelve({ conversations, handle }) {
  app.conversations = conversations;
  app.turn = 0;
  app.handle = handle ?? conversations[0]?.handle ?? null;
  announce("conversations");
}

export function showTurn(handle, turn) {
  Object.assign(app, { handle, turn });
  location.hash = "conversation";
}

export function showState(facts) {
  app.facts = { ...facts };
  location.hash = "explorer";
}
