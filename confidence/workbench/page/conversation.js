// The transcript, with a lane for each dimension running down beside it.
import { useLayoutEffect, useMemo, useRef, useState } from "./vendor/hooks.js";
import { Chain } from "./chain.js";
import { Modal, useNarrow } from "./controls.js";
import { heardFrom, highlighted } from "./cues.js";
import { bar, button, checkbox, clip, count, fault, h, link, words } from "./dom.js";
import { listQuery, soughtTurn } from "./list.js";
import { marksHidden } from "./marking.js";
import { close, openers } from "./opening.js";
import { DIMENSIONS, outcome, stepsIn } from "./readiness.js";
import { call, useAnswer } from "./server.js";
import { go, keep, notify, state } from "./state.js";
import { composer } from "./typing.js";

const TONES = {
  good: ["accelerating", "strong", "growing", "consolidating", "reducing", "healthy"],
  warn: ["stalled", "weak", "mixed", "static", "increasing", "asymmetric", "repetitive", "too_broad", "too_narrow", "under_informed"],
  bad: ["looping", "spiralling", "contradictory", "confused", "overloaded"],
};
const TONE_OF = new Map(Object.entries(TONES).flatMap(([tone, values]) => values.map((value) => [value, tone])));
const IN_A_ROW = 600; // characters of a message, unless its turn is chosen
const FIRST_STEP_IN = "stepping in"; // in place of a turn's number

function lane(name, { value, certainty, doubted }) {
  const known = value !== "undetermined";
  const told = known ? `${name}: ${words(value)}, ${Math.round(certainty * 100)}% certain${doubted ? ", too low for the rules" : ""}` : `${name}: undetermined`;
  return h(
    ".lane",
    { class: [!known ? "unknown" : name === "phase" ? "phase" : TONE_OF.get(value), doubted && "doubted"], title: told, "data-name": name },
    known ? [h("span", words(value), doubted && "?"), bar(certainty)] : h("span", "–"),
  );
}

const message = (kind, speaker, text) => h(`p.${kind}`, { dir: "auto" }, h("bdi", speaker), " ", text);

function Row({ turn, number, chosen, mark }) {
  return useMemo(() => {
    const cut = (text) => (chosen ? text : clip(text, IN_A_ROW));
    const cues = (facilitator) => heardFrom(turn.heard, facilitator).map((cue) => h("span.cue", words(cue)));
    const met = mark?.behaviour === turn.behaviour;
    return h(
      ".turn",
      { role: "option", tabindex: chosen ? 0 : -1, "aria-selected": chosen, "data-turn": number, class: stepsIn(turn.basis) && "in" },
      h(".number", number),
      h(
        ".said",
        turn.before.map(({ speaker, text }, at) => message("question", speaker, [highlighted(cut(text), turn.heard, true), at === turn.before.length - 1 && cues(true)])),
        turn.answer && message("answer", turn.speaker, [highlighted(cut(turn.answer), turn.heard), cues(false)]),
      ),
      h(".lanes", DIMENSIONS.map((name) => lane(name, turn.values[name]))),
      h(".chosen", h("span", stepsIn(turn.basis) && "→ ", outcome(turn)), mark && h("span.mark", { class: met ? "good" : "warn" }, met ? "✓ as marked" : `⚑ should be ${words(mark.behaviour)}`)),
    );
  }, [turn, chosen, mark]);
}

function turnToShow({ turns, typed }, wanted) {
  if (turns[wanted - 1]) return wanted;
  if (typed && wanted !== FIRST_STEP_IN) return turns.length;
  const first = (test) => turns.findIndex(({ basis }) => test(basis)) + 1;
  return (wanted === FIRST_STEP_IN ? first(stepsIn) : soughtTurn(turns) || first((basis) => basis === "pattern")) || Math.min(turns.length, 1);
}

export function Conversation() {
  const { kept, status } = state;
  const handle = kept.handle ?? status.open.first;
  const { data, error, busy } = useAnswer("timeline", handle && { handle }, status.open.version, status.revision, status.cases_stamp);
  const shown = data?.handle === handle ? data : null;
  const turn = shown && turnToShow(shown, kept.turn);
  const [narrow, [looking, setLooking], list, panel] = [useNarrow(), useState(false), useRef(), useRef()];
  const row = () => list.current?.querySelector('[aria-selected="true"]');

  useLayoutEffect(() => void (data === null && !busy && keep({ handle: null, turn: null })), [data, busy]); // it was closed
  // A turn that was chosen for the user must not give way to another when the rules change.
  useLayoutEffect(() => void (turn && !shown.typed && turn !== kept.turn && keep({ handle, turn })), [shown?.handle, kept.turn]);
  useLayoutEffect(() => void row()?.scrollIntoView({ block: "center" }), [shown?.handle]);
  useLayoutEffect(() => void (shown?.typed && !narrow && document.querySelector(".composer textarea")?.focus()), [shown?.handle]);
  useLayoutEffect(() => {
    row()?.scrollIntoView({ block: "nearest" });
    if (list.current?.contains(document.activeElement)) row()?.focus({ preventScroll: true });
  }, [turn]);

  const choose = (number) => keep({ handle, turn: number });
  const inList = (by, steppingIn) => call("next_after", { handle, query: listQuery(), by, stepping_in: steppingIn });
  async function closeAndGoOn() {
    keep({ handle: await inList(1, false), turn: null });
    await close({ handle }, shown.id);
  }
  async function neighbour(by, steppingIn = false) {
    const next = await inList(by, steppingIn);
    if (next) keep({ handle: next, turn: steppingIn ? FIRST_STEP_IN : null });
    else notify(`That was the ${by > 0 ? "last" : "first"} in the list.`, "good");
  }
  function nextStepIn() {
    const next = shown.turns.findIndex(({ basis }, at) => at >= turn && stepsIn(basis));
    return next < 0 ? neighbour(1, true) : choose(next + 1);
  }
  function pick({ target }) {
    const number = Number(target.closest("[data-turn]")?.dataset.turn);
    if (number) choose(number), setLooking(narrow);
  }
  function move(event) {
    const by = { ArrowDown: 1, ArrowUp: -1, PageDown: 10, PageUp: -10, End: Infinity, Home: -Infinity }[event.key];
    const numbers = shown.turns.map((_, at) => at + 1).filter((each) => !kept.onlyIn || each === turn || stepsIn(shown.turns[each - 1].basis));
    if (by) choose(numbers[Math.min(Math.max(numbers.indexOf(turn) + by, 0), numbers.length - 1)]);
    else if (event.key === "n" && !event.ctrlKey && !event.metaKey) nextStepIn();
    else if (event.key === "Enter") narrow ? setLooking(true) : panel.current.focus();
    else return;
    event.preventDefault();
  }

  const leave = () => (setLooking(false), setTimeout(() => row()?.focus()));
  const chain = turn > 0 && h(Chain, { conversation: shown, turn, choose, leave: narrow && leave });
  const heads = h(".turn.heads", { "aria-hidden": "true" }, h("div"), h("div", "what was said"), h(".lanes", DIMENSIONS.map((name) => h("div", name))), h("div", "behaviour"));
  const rows = shown?.turns.map((each, at) => h(Row, { turn: each, number: at + 1, chosen: at + 1 === turn, mark: shown.marks?.[at + 1] }));
  const about = shown && [shown.source !== shown.id && shown.source, count(shown.turns.length, "turn"), shown.note].filter(Boolean).join(" · ");
  return [
    h(
      ".tools",
      h("span.switch", button("‹ Previous", () => neighbour(-1), { disabled: !handle }), button("Next ›", () => neighbour(1), { disabled: !handle })),
      button("Next step-in", () => shown && nextStepIn(), { title: "The next turn on which it stepped in, here or further down the list (N)" }),
      h("span.gap"),
      openers(),
    ),
    h(
      ".split",
      h(
        ".timeline",
        { "aria-busy": busy },
        shown &&
          h(
            ".heading",
            h("h2", h("bdi", clip(shown.id, 80)), " ", h("small", about)),
            checkbox("Only where it steps in", kept.onlyIn, (on) => keep({ onlyIn: on || null })),
            button("Close", closeAndGoOn),
          ),
        shown?.goal && h("p.goal", { dir: "auto" }, h("b", "Goal "), shown.goal),
        fault(error),
        shown && !shown.marks && marksHidden(),
        !handle && h("p.empty", "Nothing is open. Open a file, or paste a conversation."),
        shown &&
          h(
            ".rows",
            heads,
            h(".turns", { ref: list, role: "listbox", "aria-label": "Turns", class: kept.onlyIn && "only-in", onkeydown: move, onclick: pick }, rows),
            shown.unanswered.length > 0 && h(".turn.unanswered", h("div"), h(".said", shown.unanswered.map(({ speaker, text }) => message("question", speaker, text)), h("small", "No reply yet, so there is nothing to decide."))),
          ),
        shown?.typed && composer(handle, shown.typed),
      ),
      narrow
        ? looking && chain && h(Modal, { title: "This turn", class: "panel chain", onclose: leave }, chain)
        : h("aside.panel.chain", { ref: panel, tabindex: -1, "aria-label": "This turn", onkeydown: ({ key }) => key === "Escape" && leave() }, chain || h("p.quiet", "There is no turn to look into yet. ", link("See the list", () => go("list")))),
    ),
  ];
}
