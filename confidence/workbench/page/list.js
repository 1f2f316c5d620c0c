// Every open conversation, the most troubled first.
import { useEffect, useState } from "./vendor/hooks.js";
import { bar, button, clip, count, fault, h, input, keyed, link, select, sentence, table, whole, words } from "./dom.js";
import { close, openers } from "./opening.js";
import { useAnswer } from "./server.js";
import { keep, showTurn, state } from "./state.js";

const SORTS = { trouble: "Trouble", id: "Conversation", turns: "Turns", stepped_in: "Stepped in", first_turn: "From turn" };
const FACETS = { behaviours: "behaviour", values: "dimension", cues: "cue" };
const named = (value) => words(value).replace("=", " is ");

export function listQuery() {
  const query = state.kept.query ?? {};
  return state.status.open.sources.some(([id]) => id === query.source) ? query : { ...query, source: "" };
}

const seeking = (query) => ["search", ...Object.keys(FACETS)].some((key) => query[key]);

// The first turn that has the most of what the list is narrowed to, or 0 if none has any.
export function soughtTurn(turns) {
  const { search = "", behaviours, values, cues } = listQuery();
  const [dimension, value] = values?.split("=") ?? [];
  const found = turns.map((turn) => {
    const text = [...turn.before.map((each) => each.text), turn.answer].join("\n").toLowerCase();
    const searched = search.toLowerCase().split(/\s+/).map((word) => word && text.includes(word));
    const seen = value && turn.values[dimension].value === value && !turn.values[dimension].doubted;
    return [turn.behaviour === behaviours, Object.hasOwn(turn.heard, cues), seen, ...searched].filter(Boolean).length;
  });
  const most = found.reduce((a, b) => Math.max(a, b), 0);
  return most && found.indexOf(most) + 1;
}

function row(each, sources) {
  const about = [sources > 1 && each.source !== each.id && each.source, each.note].filter(Boolean).join(", ");
  const name = link(h("bdi", clip(each.id, 60)), () => showTurn(each.handle, seeking(listQuery()) ? null : each.first_turn), { "aria-current": each.handle === state.kept.handle });
  const cells = [[name, about && h("small", about)], h("span.trouble", bar(each.trouble), each.trouble.toFixed(2)), whole(each.turns), whole(each.stepped_in), each.first_turn ?? "–"];
  return keyed(each.handle, [...cells, h("span", { class: !each.first_turn && "quiet" }, sentence(each.why))]);
}

export function List() {
  const { open, revision } = state.status;
  const query = listQuery();
  const [round, setRound] = useState(0);
  const { data, error } = useAnswer("listing", { query }, open.version, revision, round);
  useEffect(() => void (data?.waiting && setRound(round + 1)), [data]);
  const ask = (changes) => keep({ query: { ...query, page: 0, ...changes } });
  const sort = query.sort ?? "trouble";

  const facet = ([key, noun]) => {
    const counts = new Map([...(query[key] ? [[query[key], 0]] : []), ...(data?.facets[key] ?? [])]);
    const options = [...counts].map(([value, n]) => [value, `${named(value)} (${whole(n)})`]);
    return select([["", `Any ${noun}`], ...options], query[key], (value) => ask({ [key]: value }), { "aria-label": sentence(noun) });
  };
  const heading = (key) => {
    const arrow = key === sort && h("span", { "aria-hidden": "true" }, ["id", "first_turn"].includes(key) === !query.reverse ? " ↑" : " ↓");
    return link([SORTS[key], arrow], () => ask({ sort: key, reverse: key === sort && !query.reverse }), { "aria-pressed": key === sort, title: "Sort by this" });
  };
  const filtered = query.source || seeking(query);
  const first = data && data.page * data.page_size;
  const pager = data?.found > data?.page_size && [
    button("Previous page", () => ask({ page: Math.max(data.page - 1, 0) }), { "aria-disabled": !data.page }),
    h("span.quiet", `${whole(first + 1)} to ${whole(first + data.rows.length)}`),
    button("Next page", () => ask({ page: data.page + 1 }), { "aria-disabled": first + data.rows.length >= data.found }),
  ];
  const sources = [["", "From anywhere"], ...open.sources.map(([id, name]) => [id, clip(name, 40)])];
  const source = sources.find(([id]) => id === query.source)[1];
  const summary = !data ? "Reading…" : filtered ? `${whole(data.found)} of ${count(data.total, "conversation")}` : count(data.total, "conversation");
  return [
    h(".tools", openers(), query.source && button(`Close all from ${source}`, () => close({ source: query.source }, source))),
    h(
      ".sheet-of-rows",
      h(
        ".filters",
        input(query.search, (search) => ask({ search }), { type: "search", placeholder: "Search names and words", "aria-label": "Search" }),
        select(sources, query.source, (source) => ask({ source }), { "aria-label": "Source" }),
        Object.entries(FACETS).map(facet),
      ),
      h(
        ".heading",
        h("h2", summary),
        data?.waiting > 0 && h("span.scanning", { role: "status" }, bar(1 - data.waiting / data.total), `${whole(data.waiting)} still to read`),
        filtered && link("Show all", () => keep({ query: { sort, reverse: Boolean(query.reverse) } })),
        pager,
      ),
      fault(error),
      data && table([...["id", "trouble", "turns", "stepped_in", "first_turn"].map(heading), "Why"], data.rows.map((each) => row(each, query.source ? 1 : open.sources.length)), { class: "conversations" }),
      data?.found === 0 && !data.waiting && h("p.empty", data.total ? "No conversation fits that." : "Nothing is open. Open a file, or paste a conversation."),
      h("p.empty", h("small", "Trouble goes from 0 to 1. It rises with loops, stalls, confusion and frustration, and never with length.")),
    ),
  ];
}
