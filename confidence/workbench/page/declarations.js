// Behaviours, cues, facts, tools and thresholds: a table of each, and a form that the server describes.
import { conditions, finished, numberOf } from "./conditions.js";
import { field, FormDialog, Several, useForm } from "./controls.js";
import { button, checkbox, clip, count, h, input, keyed, select, table, textarea, words } from "./dom.js";
import { change } from "./server.js";
import { openForm, state } from "./state.js";

const BUILT_IN = {
  asks: "asks something",
  agrees: "says yes or accepts",
  disagrees: "says no, objects or corrects the other",
  unsure: "hedges, or does not know",
  confused: "does not follow, or asks what is meant",
  overloaded: "says that it is too much",
  frustrated: "is annoyed or angry",
  wants_human: "asks for a person",
  no_change: "tried it, and nothing changed",
  said_before: "says that this has been covered",
  gives_reason: "argues",
  observes: "reports what they saw, read or measured",
  resolved: "says that the problem is solved",
  closing: "thanks, says goodbye or winds up",
};
const quoted = (lines) => lines.slice(0, 3).map((line) => `“${clip(line, 40)}”`).join(", ");
const ticked = ({ controls, values }) => controls.filter(({ kind, key }) => kind === "tick" && values[key]).map(({ label }) => `${label}.`);
export const SECTIONS = {
  behaviours: {
    noun: "behaviour",
    about: "A behaviour is a kind of help. Rules choose between them.",
    summary: ({ values }) => values.guidance,
  },
  cues: {
    noun: "cue",
    about: "A cue is something that a message does, such as asking to cancel. Rules test it with “said”. What you give a built-in or inherited cue is added to it.",
    summary: ({ name, values: { phrases, examples, not_examples: others } }) =>
      [Object.hasOwn(BUILT_IN, name) && `Built in: the speaker ${BUILT_IN[name]}`, quoted(phrases), examples.length && count(examples.length, "example"), others.length && `${others.length} that it is not`].filter(Boolean).join("; "),
  },
  facts: {
    noun: "fact",
    about: "A fact is something that your own system tells the engine, such as a customer's plan. Rules can then test it.",
    summary: ({ values }) => values.values.join(", ") || values.kind,
  },
  tools: {
    noun: "tool",
    about: "A tool is something that an AI agent calls. Name one to test it in rules, or to say that calling it again is no loop.",
    summary: (entry) => ticked(entry).join(" "),
  },
  thresholds: {
    noun: "dimension",
    about: "Thresholds say how soon each dimension reacts.",
    summary: ({ controls, values }) => controls.map(({ key }) => `${words(key)} ${values[key]}`).join(", "),
  },
};

// Lines are kept as they were typed, blank ones too, until the form is applied.
export const editEntry = (section, entry) => openForm("entry", `${section} ${entry.name}`, { section, entry, name: entry.name, values: entry.values });

export function entries(section) {
  const { about, noun, summary } = SECTIONS[section];
  const listed = state.status.table.sections[section].entries;
  const row = (entry) =>
    keyed(entry.name, [
      [h("b", words(entry.name)), entry.own && h("small", `in ${state.status.file}`)],
      summary(entry),
      button("Edit", () => editEntry(section, entry), { "aria-label": `Edit ${words(entry.name)}` }),
    ]);
  return [h("p.empty", about), listed.length ? table([noun, "", ""], listed.map(row), { class: "rules entries" }) : h("p.empty", "None yet.")];
}

function control({ key, label, kind, hint, options }, value, onchange, entry) {
  if (kind === "conditions") return conditions(label, value, entry[key], onchange, "No condition: it may always be used.");
  if (kind === "tick") return checkbox(label, value, onchange);
  const made = {
    text: () => textarea(value, onchange, { rows: 3 }),
    lines: () => textarea(value.join("\n"), (text) => onchange(text ? text.split("\n") : []), { rows: 3 }),
    several: () => h(Several, { label, chosen: value, options, onchange }),
    one: () => select(options, value, onchange),
    number: () => input(value, onchange, { type: "number", step: "any" }),
  };
  return field(label, made[kind](), hint);
}

export function EntryForm() {
  const [{ section, entry, name, values }, set] = useForm();
  const { noun } = SECTIONS[section];
  const finish = { number: numberOf, conditions: finished };
  function submit(insist) {
    const after = Object.fromEntries(entry.controls.map(({ key, kind }) => [key, finish[kind] ? finish[kind](values[key]) : values[key]]));
    return change("put_entry", { section, name, before: entry.name ? entry.values : null, after, insist });
  }
  const remove = entry.own && ["Remove from this file", () => change("remove_entry", { section, name })];
  const title = !entry.name ? `Add a ${noun}` : section === "thresholds" ? `Thresholds of ${name}` : `Change ${words(name)}`;
  return h(
    FormDialog,
    { title, action: "Apply", submit, others: [remove], wide: section === "behaviours" },
    !entry.name && field("Name", input(name, (name) => set({ name }), { required: true })),
    entry.controls.map((each) => control(each, values[each.key], (value) => set({ values: { ...values, [each.key]: value } }), entry)),
  );
}
