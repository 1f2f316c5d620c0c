// Marking a turn with what should have happened, and being offered the change of rules that would do it.
import { field, FormDialog, useForm } from "./controls.js";
import { button, checkbox, clip, count, fault, firstFew, h, input, link, select, whole, words } from "./dom.js";
import { prose } from "./prose.js";
import { arrow } from "./readiness.js";
import { change, useAnswer } from "./server.js";
import { go, keep, notify, openForm, state } from "./state.js";

export const makeItPass = ({ position, name }) => button("Make this pass", () => openForm("suggest", "", { position, name }));

export async function deleteCase({ position, name }) {
  await change("delete_case", { position, name });
  notify(`Deleted the case “${name}”.`, "plain", ["Undo", () => change("restore_case")]);
}

export const marksHidden = () => h("p.empty.warn", "Your marks are hidden, as one of your cases cannot be run. ", link("See why", () => go("rules")));

export function markOn(mark, behaviour) {
  const met = mark.behaviour === behaviour;
  const said = met ? `✓ You marked this ${words(behaviour)}, and it is.` : `⚑ You marked this: it should be ${words(mark.behaviour)}.`;
  return h(".marked", { class: met ? "good" : "warn" }, h("p", said), h(".buttons", !met && makeItPass(mark), link("Delete the mark", () => deleteCase(mark))));
}

export function MarkForm() {
  const [{ handle, turn, id, now, behaviour, name = "", asState = false, earlier }, set] = useForm();
  const { cases, table } = state.status;
  async function submit() {
    await change("mark", { handle, turn, behaviour, name, as_state: asState });
    notify(`Saved to ${cases}.${behaviour === now ? "" : " It will fail until the rules select that behaviour."}`, "good");
  }
  return h(
    FormDialog,
    { title: "This should have been…", action: earlier ? "Replace the mark" : "Save the case", submit },
    h("p.quiet", `Turn ${turn}, and what led up to it, becomes a case in ${cases}: a test that your rules must pass.`),
    earlier && h("p", `You marked it ${words(earlier.behaviour)} before. This replaces that.`),
    field("Behaviour", select(table.behaviours, behaviour, (behaviour) => set({ behaviour }))),
    field("Name of the case", input(name, (name) => set({ name }), { placeholder: `${id}, turn ${turn}` })),
    checkbox("Keep only the assessed facts, and none of the words", asState, (asState) => set({ asState })),
  );
}

export const turnsTried = ({ turns, open_turns: all }) => (turns < all ? `${count(turns, "turn")} tried, out of ${whole(all)} open` : `${count(turns, "open turn")}`);

export function Suggestions() {
  const [{ position, name }] = useForm();
  const { data, error } = useAnswer("suggest", { position, name, handle: state.kept.handle });
  async function use({ text }) {
    await change("replace_text", { before: data.before, after: text }).finally(() => keep({ dialog: null }));
    notify("The change is in your draft. Save to keep it.", "good");
  }
  const turn = (each) => h("li", `${clip(each.conversation_id, 24)}, turn ${each.turn}: `, arrow(each), h("small", { dir: "auto" }, clip(each.text, 110)));
  const suggestion = (each, at) =>
    h(
      "li.suggestion",
      h(".heading", h("p.gap", h("b", prose(each.words))), button("Use this", () => use(each), { "aria-label": `Use suggestion ${at + 1}` })),
      each.cautions.map((caution) => h("p.caution.warn", caution)),
      h("details", { open: !at }, h("summary", `Changes ${whole(each.changed)} of ${turnsTried(data)}`), firstFew(each.changes.map(turn))),
      h("details", h("summary", "The change in the file"), h("pre", each.diff)),
    );
  return h(
    FormDialog,
    { title: `Make “${clip(name, 60)}” pass`, wide: true },
    fault(error),
    !data && !error && h("p.quiet", { role: "status" }, "Trying edits against your cases…"),
    data?.why_none && h("p", data.why_none),
    data?.suggestions.length > 0 && [h("p.quiet", "Each of these makes it pass, and breaks none of your other cases. Changes to existing rules come first, and then the simplest. One case is little evidence, so choose the one that is true of other conversations too."), h("ol.plain", data.suggestions.map(suggestion))],
  );
}
