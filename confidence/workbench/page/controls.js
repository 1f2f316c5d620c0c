// Controls that have a little state of their own.
import { cloneElement } from "./vendor/preact.js";
import { useEffect, useLayoutEffect, useRef, useState } from "./vendor/hooks.js";
import { button, checkbox, fault, h, words } from "./dom.js";
import { keep, state } from "./state.js";

// Preact's own starts its count again each time that the page is drawn from the top.
let ids = 0;
const useId = () => useState(() => `control-${++ids}`)[0];

function Field({ label, control, hint }) {
  const id = useId();
  return h(".field", h("label", { for: id }, label), cloneElement(control, { id, "aria-describedby": hint ? `${id}-hint` : undefined }), hint && h("small", { id: `${id}-hint` }, hint));
}
export const field = (label, control, hint) => h(Field, { label, control, hint });

// What was chosen shows until the server has answered, and then the server's word does.
function usePending(value, commit) {
  const [pending, setPending] = useState(null);
  const settle = async (next) => {
    const mine = { value: next };
    setPending(mine);
    await Promise.resolve(commit(next)).finally(() => setPending((now) => (now === mine ? null : now)));
  };
  return [pending ? pending.value : value, (typed) => setPending({ value: typed }), settle];
}

export function Switch({ label, on, commit, ...attributes }) {
  const [shown, , settle] = usePending(on, commit);
  return checkbox(label, shown, settle, attributes);
}

// It takes effect on Enter or on leaving.
export function NumberBox({ value, commit, ...attributes }) {
  const [shown, type, settle] = usePending(value, commit);
  const onchange = ({ target }) => settle(target.value);
  return h("input", { type: "number", step: "any", value: shown, oninput: ({ target }) => type(target.value), onchange, ...attributes });
}

// Any number of the options. Typing narrows the list and the arrows move in it; only Enter or a click chooses.
export function Several({ id, label, chosen, options, onchange }) {
  const [typed, setTyped] = useState("");
  const [at, setAt] = useState(null); // null while the list is shut, and -1 while nothing in it is current
  const [listId, box, list] = [useId(), useRef(), useRef()];
  const wanted = words(typed).toLowerCase().trim();
  const place = (option) => words(option).toLowerCase().indexOf(wanted);
  const rest = options.filter((option) => !chosen.includes(option) && place(option) >= 0).sort((a, b) => Boolean(place(a)) - Boolean(place(b)));
  const shut = () => (setTyped(""), setAt(null));
  const choose = (option) => (onchange([...chosen, option]), shut());
  useLayoutEffect(() => void (list.current?.children[at] ?? list.current)?.scrollIntoView({ block: "nearest" }), [at]);

  function onkeydown(event) {
    const by = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (by) setAt(Math.max(0, Math.min((at ?? -1) + by, rest.length - 1)));
    else if (event.key === "Enter") at !== null && rest[at] !== undefined ? choose(rest[at]) : setAt(at ?? -1);
    else if (event.key === "Escape" && at !== null) shut();
    else return;
    event.preventDefault();
  }
  const remove = (value) => (onchange(chosen.filter((each) => each !== value)), box.current.focus());
  const chip = (value) => button(`${words(value)} ✕`, () => remove(value), { class: "chip", key: value, "aria-label": `Remove ${words(value)}` });
  const option = (value, index) => h("li", { id: `${listId}-${index}`, role: "option", "aria-selected": index === at, onclick: () => choose(value) }, words(value));
  const open = at !== null;
  const entry = h("input", {
    ...{ id, ref: box, role: "combobox", autocomplete: "off", value: typed, placeholder: chosen.length ? "add…" : "choose…" },
    ...{ "aria-label": label, "aria-expanded": open, "aria-controls": listId, "aria-activedescendant": open && at >= 0 ? `${listId}-${at}` : undefined },
    ...{ onkeydown, onblur: shut, onclick: () => setAt(at ?? -1), oninput: ({ target }) => (setTyped(target.value), setAt(0)) },
  });
  const menu = open && h("ul", { id: listId, ref: list, role: "listbox", tabindex: -1, onmousedown: (event) => event.preventDefault() }, rest.length ? rest.map(option) : h("li.quiet", "Nothing fits."));
  return h("span.several", chosen.map(chip), h("span.picker", entry, menu));
}

// It holds the focus while it is there, and gives it back afterwards. Esc calls `onclose`.
export function Modal({ title, onclose, class: classes, children }) {
  const node = useRef();
  useLayoutEffect(() => {
    const dialog = node.current;
    dialog.showModal();
    return () => dialog.close();
  }, []);
  function onkeydown(event) {
    if (event.key !== "Tab") return;
    const stops = [...node.current.querySelectorAll("button, input, select, textarea, summary, a[href]")].filter((each) => !each.disabled && each.checkVisibility());
    if (event.target !== stops.at(event.shiftKey ? 0 : -1)) return;
    event.preventDefault();
    stops.at(event.shiftKey ? -1 : 0).focus();
  }
  const oncancel = (event) => event.target === node.current && (event.preventDefault(), onclose());
  return h("dialog", { ref: node, class: classes, "aria-label": title, oncancel, onkeydown }, children);
}

// The open form's fields, and the way to change some.
export function useForm() {
  const key = state.kept.dialog;
  return [state.kept[key], (changes) => keep({ [key]: { ...state.kept[key], ...changes, touched: true } })];
}

// `submit(insist)` may throw, and its message is then shown, with all that was typed still there. Cancel drops
// what was typed; Esc only puts it away. `others` are more buttons, each a label and what it does.
export function FormDialog({ title, action, submit, others = [], wide, children }) {
  const key = state.kept.dialog;
  const [{ error: refusal, refused, busy }, setOutcome] = useState({});
  const error = refused === state.kept[key] ? refusal : null; // it may have been mended since
  const close = (changes) => keep({ ...changes, ...(state.kept.dialog === key && { dialog: null }) });
  async function attempt(work) {
    if (busy) return;
    setOutcome({ busy: true });
    try {
      await work();
      close({ [key]: null });
    } catch (error) {
      setOutcome({ error, refused: state.kept[key] });
    }
  }
  const onsubmit = (event) => (event.preventDefault(), attempt(() => submit(false)));
  const buttons = h(
    ".buttons",
    h("span.apart", others.filter(Boolean).map(([label, work]) => button(label, () => attempt(work)))),
    error?.code === "conflict" && button("Use mine anyway", () => attempt(() => submit(true))),
    button(action ? "Cancel" : "Close", () => close({ [key]: null })),
    action && h("button.primary", { "aria-disabled": busy }, action),
  );
  return h(Modal, { title, class: wide && "wide", onclose: close }, h("form", { onsubmit, "aria-busy": busy }, h("h2", title), children, h("footer", fault(error), buttons)));
}

const NARROW = matchMedia("(max-width: 900px)"); // as in views.css
export function useNarrow() {
  const [narrow, setNarrow] = useState(NARROW.matches);
  useEffect(() => {
    const changed = () => setNarrow(NARROW.matches);
    NARROW.addEventListener("change", changed);
    return () => NARROW.removeEventListener("change", changed);
  }, []);
  return narrow;
}
