// The cues that were heard in a reply, and teaching a cue by example.
import { field, FormDialog, useForm } from "./controls.js";
import { h, input, link, select, textarea, words } from "./dom.js";
import { change } from "./server.js";
import { notify, openForm, state } from "./state.js";

// The words that gave a cue may differ from the reply's in case, spacing and punctuation.
function span(text, heard) {
  const parts = heard.match(/[\p{L}\p{N}]+/gu);
  const found = parts && new RegExp(`(?<![\\p{L}\\p{N}])${parts.join("[^\\p{L}\\p{N}]*")}`, "iu").exec(text);
  return found && [found.index, found.index + found[0].length];
}

export function highlighted(text, heard) {
  const spans = Object.entries(heard).map(([cue, said]) => [cue, span(text, said)]).filter(([, found]) => found);
  const edges = [...new Set([0, text.length, ...spans.flatMap(([, found]) => found)])].sort((a, b) => a - b);
  return edges.slice(1).map((end, at) => {
    const piece = text.slice(edges[at], end);
    const cues = spans.filter(([, [from, to]]) => from <= edges[at] && end <= to).map(([cue]) => words(cue));
    return cues.length ? h("mark", { title: cues.join(", ") }, piece) : piece;
  });
}

export function cuesHeard(heard, answer) {
  const teach = (cue, isOne) => {
    const chosen = getSelection().toString().trim();
    openForm("example", `${cue} ${isOne} ${answer.slice(0, 80)}`, { cue, isOne, text: chosen && answer.includes(chosen) ? chosen : answer });
  };
  const item = (cue) => h("li", h("span.cue", words(cue)), " ", link("This is not that", () => teach(cue, false), { "aria-label": `This is not ${words(cue)}` }));
  return h("ul.plain.heard", Object.keys(heard).map(item), answer && h("li", link("This is an example of…", () => teach("", true))));
}

const NEW = " new";
export function CueExampleForm() {
  const [{ cue, isOne, text, name }, set] = useForm();
  const options = [["", "choose…"], ...state.status.table.cues, ...(isOne ? [[NEW, "a new cue…"]] : [])];
  async function submit() {
    const taught = cue === NEW ? name : cue;
    await change("teach_cue", { cue: taught, text, is_one: isOne });
    notify(`The draft now has this as ${isOne ? "an example" : "not an example"} of ${words(taught)}.`, "good");
  }
  return h(
    FormDialog,
    { title: isOne ? "This is an example of…" : "This is not an example of…", action: "Add it to the cue", submit },
    field("Cue", select(options, cue, (cue) => set({ cue }), { required: true })),
    cue === NEW && field("Its name", input(name, (name) => set({ name }), { required: true, placeholder: "cancelling" })),
    field("The words", textarea(text, (text) => set({ text }), { rows: 4, required: true }), "They go into the rule file, so cut them down to the part that matters, and leave out anything private."),
  );
}
