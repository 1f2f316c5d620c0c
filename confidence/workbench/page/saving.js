// Saving the draft, and what to do when the file on disk has gone its own way.
import { FormDialog } from "./controls.js";
import { button, count, h, link } from "./dom.js";
import { sendTyping } from "./editor.js";
import { change, changesMade } from "./server.js";
import { keep, notify, openForm, state } from "./state.js";

export async function save(overwrite = false) {
  const form = !overwrite && document.querySelector("dialog form");
  if (form) return state.kept[state.kept.dialog].kind !== "conflict" && form.requestSubmit();
  if (document.activeElement?.matches(".rules input[type=number]")) document.activeElement.dispatchEvent(new Event("change"));
  await Promise.all([changesMade(), sendTyping()]); // "Saved" must not hide that an edit was refused
  try {
    await change("save", { overwrite });
  } catch (error) {
    if (error.code === "conflict") return openForm("conflict", "");
    throw error;
  }
  notify(`Saved ${state.status.file} in ${state.status.folder}.`, "good");
}

export function saving() {
  const { errors, exists, file, folder } = state.status;
  const unsaved = state.status.unsaved || state.kept.typing;
  const said = errors ? `✕ ${count(errors, "error")}` : unsaved ? "● unsaved changes" : exists ? "✓ saved" : "no changes yet";
  const tone = errors ? "bad" : unsaved ? "warn" : "quiet";
  // It is never disabled, as the click on it may be what ends an edit.
  const action = button("Save", save, { class: unsaved && !errors && "primary", "aria-keyshortcuts": "Control+S", title: "Ctrl+S" });
  return h(".saving", h("p", { id: "draft", role: "status" }, h("b", { title: folder }, file), " ", h("span.badge", { class: tone }, said)), action);
}

export function diskNotice() {
  const { deleted, conflict, file } = state.status;
  if (deleted) return h("p.warn", `${file} has been deleted or moved. Your rules are still here, and Save writes the file again.`);
  return conflict && h("p.warn", `${file} has changed on disk, where your draft has too. `, link("Choose between them", () => openForm("conflict", "")));
}

export function ConflictForm() {
  const { file, text } = state.status;
  const download = () => Object.assign(document.createElement("a"), { href: URL.createObjectURL(new Blob([text])), download: `draft-${file}` }).click();
  const drop = () => (keep({ typing: null }), change("drop_draft"));
  return h(
    FormDialog,
    { title: "The file has changed", action: "Drop my draft and load the file", submit: drop, others: [["Save mine over it", () => save(true)]] },
    h("p", `${file} was changed on disk in the same lines as your draft, so nothing was saved. Undo brings back a draft that you drop.`),
    h("p", link("Download my draft", download)),
  );
}
