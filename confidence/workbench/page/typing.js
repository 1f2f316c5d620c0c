// Typing a conversation, and correcting what was typed.
import { field, FormDialog, useForm } from "./controls.js";
import { h, input, link, select, textarea } from "./dom.js";
import { change } from "./server.js";
import { keep, state } from "./state.js";

const BLANK = { question: "", behaviour: "", answer: "" };

function fields(typed, set, more = {}) {
  const behaviours = [["", "as advised"], ["none", "none of these"], ...state.status.table.behaviours];
  return [
    field("The facilitator said (optional)", input(typed.question, (question) => set({ question }))),
    field("Its behaviour", select(behaviours, typed.behaviour, (behaviour) => set({ behaviour }))),
    field("The reply", textarea(typed.answer, (answer) => set({ answer }), { rows: 2, required: true, ...more })),
  ];
}

export function composer(handle, turns) {
  const key = `unsent ${handle}`;
  const unsent = () => state.kept[key] ?? BLANK;
  // Words that come back go before any that have been typed since.
  const giveBack = (typed) => keep({ [key]: { ...typed, question: typed.question || unsent().question, answer: [typed.answer, unsent().answer].filter(Boolean).join("\n") } });

  // The fields are emptied at once, so that the next reply can be typed while this one is on its way.
  async function onsubmit(event) {
    event.preventDefault();
    const typed = unsent();
    keep({ [key]: null });
    await change("put_turn", { handle, typed }).catch((error) => (giveBack(typed), Promise.reject(error)));
    keep({ turn: null });
  }
  function onkeydown(event) {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    event.target.form.requestSubmit();
  }
  const takeBack = async () => (await change("put_turn", { handle, turn: turns.length }), giveBack(turns.at(-1)));
  const actions = h(".actions", h("button.primary", "Add the turn"), turns.length > 0 && link("Take one back", takeBack));
  return h("form.composer", { onsubmit }, fields(unsent(), (changes) => keep({ [key]: { ...unsent(), ...changes } }), { onkeydown }), actions);
}

export function TurnForm() {
  const [{ handle, turn, typed }, set] = useForm();
  const submit = () => change("put_turn", { handle, turn, typed });
  return h(FormDialog, { title: `Edit turn ${turn}`, action: "Apply", submit }, fields(typed, (changes) => set({ typed: { ...typed, ...changes } })));
}
