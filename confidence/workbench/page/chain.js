// One turn, from its words to its decision.
import { useState } from "./vendor/hooks.js";
import { cuesHeard, highlighted } from "./cues.js";
import { bar, button, clip, fault, h, link, sentence, words } from "./dom.js";
import { markOn } from "./marking.js";
import { DIMENSIONS, convergence, decision, matched, step, vetoes, whyNot, whyNotPicker, withFacts } from "./readiness.js";
import { useAnswer } from "./server.js";
import { openForm, showState, state } from "./state.js";

const QUOTED = 3; // turns behind one signal
const WORTH_SAYING = 0.15; // the least that a signal must measure

function signal({ words: said, turns: numbers = [], ids = [] }, explained, turns, choose) {
  const saidAt = (number) => ({ turn: number, text: turns[number - 1]?.answer || turns[number - 1]?.before.at(-1)?.text || "" });
  const sources = [...ids.map((id) => explained.items[id]), ...numbers.slice(-QUOTED).map(saidAt)];
  const quote = ({ turn, text }) => h("li", turn && link(`turn ${turn}`, () => choose(turn)), " ", h("bdi", clip(text, 110)));
  return h("li", sentence(said), h("ul.quotes", sources.map(quote)));
}

function reading(name, explained, turns, choose) {
  const { value, certainty, scores, signals } = explained.assessment[name];
  const measured = Object.values(signals).filter((each) => Math.abs(each.value) >= WORTH_SAYING);
  const known = value !== "undetermined";
  const doubted = known && turns[explained.turn - 1]?.values[name].doubted;
  return h(
    "details.reading",
    h("summary", h("span", name), known ? h("b", words(value)) : h("span.quiet", "cannot be told"), known && h("small", doubted ? "too unsure to use" : `${Math.round(certainty * 100)}% sure`)),
    measured.length ? h("ul.plain", measured.map((each) => signal(each, explained, turns, choose))) : h("p.quiet", "No sign shows on this turn."),
    h(".scores", Object.entries(scores).map(([each, score]) => [h("span", words(each)), bar(score), h("small", `${Math.round(score * 100)}%`)])),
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

export function Chain({ conversation, turn, choose, leave }) {
  const { handle, turns, typed } = conversation;
  const marked = conversation.marks?.[turn];
  const { revision, table } = state.status;
  const [wanted, ask] = useState("");
  const asked = table.behaviours.includes(wanted) ? wanted : "";
  const { data: explained, error, busy } = useAnswer("chain", { handle, turn, why_not: asked || null }, revision, typed, turns.length);
  const { answer, heard, behaviour } = turns[turn - 1];
  const mark = () => openForm("mark", `${handle} ${turn}`, { handle, turn, id: conversation.id, now: behaviour, behaviour: marked?.behaviour ?? (asked || behaviour), earlier: marked });
  const asking = (name) => (name === explained.behaviour ? h("b", words(name)) : link(words(name), () => ask(name), { title: "Why not?" }));
  const edit = typed && link("Edit this turn", () => openForm("turn", `${handle} ${turn}`, { handle, turn, typed: typed[turn - 1] }));
  return [
    h(".heading", h("h2", `Turn ${turn}`), leave && button("Back to the turns", leave), edit, explained && link("Open in the explorer", () => showState(explained.state))),
    fault(error),
    explained &&
      h(
        "div",
        { "aria-busy": busy },
        decision(explained),
        marked && markOn(marked, behaviour),
        h(".tools", whyNotPicker(explained, asked, ask), button("This should have been…", mark)),
        whyNot(explained, (facts) => showState(withFacts(explained.state, facts))),
        h(
          ".steps",
          step("What was heard", answer ? h("blockquote.reply", { dir: "auto" }, highlighted(answer, heard)) : h("p.quiet", "Nothing was said."), cuesHeard(heard, explained.spoken, { handle, turn })),
          step("How it is going, and the signs of that", DIMENSIONS.map((name) => reading(name, explained, turns, choose)), sufficiency(explained.assessment.sufficiency)),
          matched(explained),
          convergence(explained, asking),
          vetoes(explained),
        ),
      ),
  ];
}
