// One turn, from its words to its decision.
import { app, call, check, showState } from "./app.js";
import { bar, button, checkbox, clip, dialog, field, h, notify, select, words } from "./dom.js";
import { DIMENSIONS, convergence, decision, matched, step, vetoes, whyNot, whyNotPicker } from "./readiness.js";

const QUOTED = 4; // turns behind one signal
const unfolded = new Set(); // the dimensions that stay open from turn to turn

function signal([name, { value, turns: numbers = [], ids = [] }], explained, turns, go) {
  const saidAt = (number) => ({ turn: number, text: turns[number - 1]?.answer || turns[number - 1]?.question || "" });
  const sources = [...ids.map((id) => explained.items[id]), ...numbers.slice(-QUOTED).map(saidAt)];
  const quote = ({ turn, text }) => h("li", turn && button(`turn ${turn}`, () => go(turn), { class: "link" }), " ", h("bdi", clip(text, 110)));
  return h("li", h("b", words(name)), ` ${value}`, h("ul.quotes", sources.map(quote)));
}

function reading(name, explained, turns, go) {
  const { value, certainty, scores, signals } = explained.assessment[name];
  const measured = Object.entries(signals).filter(([, each]) => each.value);
  const ontoggle = (event) => (event.target.open ? unfolded.add(name) : unfolded.delete(name));
  const known = value !== "undetermined";
  const doubted = known && turns[explained.turn - 1].values[name].doubted;
  return h(
    "details.reading",
    { open: unfolded.has(name), ontoggle },
    h("summary", { "data-key": name }, h("span", name), known ? h("b", words(value)) : h("span.quiet", "undetermined"), known && h("small", `${certainty.toFixed(2)}${doubted ? ", too low to use" : " certain"}`)),
    h(".scores", Object.entries(scores).map(([each, score]) => [h("span", words(each)), bar(score), h("small", score.toFixed(2))])),
    measured.length ? h("ul.plain", measured.map((each) => signal(each, explained, turns, go))) : h("p.quiet", "No signal shows on this turn."),
  );
}

function sufficiency({ value, missing, next_check: next }) {
  if (value === "undetermined") return null;
  const open = missing.map((each) => h("li", { dir: "auto" }, each.text));
  return h(
    "details.reading",
    h("summary", h("span", "sufficiency"), h("b", words(value))),
    open.length ? [h("p", "Still missing:"), h("ul", open)] : h("p", "Nothing that is still open could change the decision."),
    next && h("p", "Next check: ", next),
  );
}

function shouldHaveBeen(explained) {
  const behaviour = select(app.table.behaviours, explained.why_not?.behaviour ?? explained.behaviour);
  const name = h("input", { placeholder: `${explained.conversation_id}, turn ${explained.turn}` });
  const asState = checkbox("Keep only the assessed facts, and none of the words", false);
  const about = h("p.quiet", `Turn ${explained.turn}, and what led up to it, becomes a test case in ${app.cases}.`);
  const { handle } = app;
  dialog("This should have been…", [about, field("Behaviour", behaviour), field("Name of the case", name), asState], "Save the case", async () => {
    const expected = { behaviour: behaviour.value, name: name.value, as_state: asState.control.checked };
    const { stamp } = await call("save_case", { text: app.usable, handle, turn: explained.turn, ...expected });
    app.stamp ||= stamp;
    const failing = behaviour.value !== explained.behaviour;
    notify(`Saved to ${app.cases}.${failing ? " It will fail until the rules select that behaviour." : ""}`, "good");
    await check();
  });
}

export function chain(explained, turns, { ask, go, leave }) {
  const asking = (name) => (name === explained.behaviour ? h("b", words(name)) : button(words(name), () => ask(name), { class: "link", title: "Why not?" }));
  const { question, answer } = turns[explained.turn - 1];
  return [
    h(".heading", h("h2", `Turn ${explained.turn}`), button("Open in the explorer", () => showState(explained.state), { class: "link" }), button("Back to the turns", leave, { class: "narrow" })),
    decision(explained),
    h(".tools", whyNotPicker(explained, ask), button("This should have been…", () => shouldHaveBeen(explained), { "data-key": "should" })),
    whyNot(explained),
    h(
      ".steps",
      step("The words", h("details.reading", h("summary", h("span.one-line", { dir: "auto" }, clip(answer || question || "Nothing was said.", 120))), [question, answer].map((text) => text && h("blockquote", { dir: "auto" }, text)))),
      step("Values, and the signals behind them", DIMENSIONS.map((name) => reading(name, explained, turns, go)), sufficiency(explained.assessment.sufficiency)),
      matched(explained),
      convergence(explained, asking),
      vetoes(explained),
    ),
  ];
}
