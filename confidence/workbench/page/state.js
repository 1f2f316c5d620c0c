// All that the page knows. The views are a function of it, and the view library changes only what differs, so
// a control that is in use is never replaced.

export const state = {
  status: null, // the server's: the draft, its rules, and what is open
  kept: {}, // whatever the user has typed or chosen, which outlasts a reload and a restart
  notice: null,
  stopped: false,
};

const listeners = [];
export const onChange = (listener) => listeners.push(listener);

export function set(changes) {
  Object.assign(state, changes);
  for (const listener of listeners) listener(changes);
}

// A value of null forgets the key.
export function keep(changes) {
  set({ kept: Object.fromEntries(Object.entries({ ...state.kept, ...changes }).filter(([, value]) => value != null)) });
}

const FADES = 8000; // milliseconds
export function notify(message, tone = "plain", action = null) {
  const notice = [message].flat().length ? { lines: [message].flat(), tone, action } : null;
  set({ notice });
  if (tone === "good" && !action) setTimeout(() => state.notice === notice && set({ notice: null }), FADES);
}

export function go(view, changes = {}) {
  keep(changes);
  location.hash = view;
}

export const showTurn = (handle, turn) => go("conversation", { handle, turn });
export const showState = (facts) => go("explorer", { facts, unchosen: null });

// A form that was left without being cancelled opens again as it was left.
export function openForm(kind, id, start) {
  const key = `form ${kind} ${id}`;
  keep({ dialog: key, [key]: state.kept[key]?.touched ? state.kept[key] : { kind, ...start } });
}
