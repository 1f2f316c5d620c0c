// The cues that were heard in a reply, and teaching a cue by example.
import { field, FormDialog, useForm } from "./controls.js";
import { h, input, link, select, textarea, words } from "./dom.js";
import { call, change } from "./server.js";
import { notify, openForm, state } from "./state.js";

// The words that gave a cue may differ from the reply's in case, spacing and punctuation.
function span(text, heard) {
  const parts = heard.match(/[\p{L}\p{N}]+/gu);
  const found = parts && new RegExp(`(?<![\\p{L}\\p{N}])${parts.join("[^\\p{L}\\p{N}]*")}`, "iu").exec(text);
  return found && [found.index, found.index + found[0].length];
}

const byFacilitator = (cue) => state.status.table.cues[cue] === "assistant";
export const heardFrom = (heard, facilitator) => Object.keys(heard).filter((cue) => byFacilitator(cue) === facilitator);

// `heard` has the words that gave each cue of a turn, in the reply or in the `facilitator`'s message before it.
export function highlighted(text, heard, facilitator = false) {
  const spans = heardFrom(heard, facilitator).map((cue) => [cue, span(text, heard[cue])]).filter(([, found]) => found);
  const edges = [...new Set([0, text.length, ...spans.flatMap(([, found]) => found)])].sort((a, b) => a - b);
  return edges.slice(1).map((end, at) => {
    const piece = text.slice(edges[at], end);
    const cues = spans.filter(([, [from, to]]) => from <= edges[at] && end <= to).map(([cue]) => words(cue));
    return cues.length ? h("mark", { title: cues.join(", ") }, piece) : piece;
  });
}

// `spoken` is the words of the turn at `place`, by who said them. The form starts with any of those that are selected.
export function cuesHeard(heard, spoken, place) {
  const replyFirst = ["user", "tool", "assistant"].filter((each) => spoken[each]);
  function teach(cue, isOne) {
    const selected = getSelection().toString().trim();
    const speakers = cue ? [state.status.table.cues[cue]] : replyFirst;
    const quoted = selected && speakers.find((each) => spoken[each]?.includes(selected));
    const [speaker, text] = quoted ? [quoted, selected] : [speakers[0], spoken[speakers[0]] ?? ""];
    openForm("example", `${cue} ${isOne} ${text.slice(0, 80)}`, { cue, isOne, spoken, speaker, text, place });
  }
  const item = (cue) => h("li", h("span.cue", words(cue)), " ", link("This is not that", () => teach(cue, false), { "aria-label": `This is not ${words(cue)}` }));
  return h("ul.plain.heard", Object.keys(heard).map(item), replyFirst.length > 0 && h("li", link("This is an example of…", () => teach("", true))));
}

const NEW = " new";
export function CueExampleForm() {
  const [{ cue, isOne, spoken = {}, speaker, text, name, place }, set] = useForm();
  const { cues } = state.status.table;
  const possible = Object.keys(cues).filter((each) => each === cue || spoken[cues[each]]);
  const options = [["", "choose…"], ...possible, ...(isOne ? [[NEW, "a new cue…"]] : [])];
  const choose = (cue) => set({ cue, ...(Object.hasOwn(cues, cue) && cues[cue] !== speaker && { speaker: cues[cue], text: spoken[cues[cue]] }) });
  async function submit() {
    const taught = cue === NEW ? name.trim() : cue;
    await change("teach_cue", { cue: taught, text, is_one: isOne, speaker });
    const added = `The draft now has this as ${isOne ? "an example" : "not an example"} of “${words(taught)}”.`;
    const now = place && (await call("timeline", { handle: place.handle }))?.turns[place.turn - 1];
    if (!now || Object.hasOwn(now.heard, taught) === isOne) notify(added, "good");
    else notify([added, `But it is still ${isOne ? "not " : ""}heard on this turn. Try again with whole sentences.`], "warn");
  }
  return h(
    FormDialog,
    { title: isOne ? "This is an example of…" : "This is not an example of…", action: "Add it to the cue", submit },
    field("Cue", select(options, cue, choose, { required: true })),
    cue === NEW && field("Its name", input(name, (name) => set({ name }), { required: true, placeholder: "cancelling" })),
    field("The words", textarea(text, (text) => set({ text }), { rows: 4, required: true }), "They go into the rule file, so cut them down to the part that matters, and leave out anything private."),
  );
}
