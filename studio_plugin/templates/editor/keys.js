// All of a task by keyboard. The editor's own keys stop inside a text box, and go on behind a dialog.

const SCALES = ["fluency", "simplicity", "adequacy"];
const isTyping = (event) => event.target.matches?.("input:not([type=checkbox], [type=radio]), textarea");
const hasDialog = () => [...document.querySelectorAll(".lsf-modal-ls, .ant-modal")].some((found) => found.offsetParent || found.getClientRects().length);

/** By its code, as the editor reads keys, so that the digits work on any layout. */
function keyName({ keyCode, shiftKey }) {
  const code = keyCode >= 96 && keyCode <= 105 ? keyCode - 48 : keyCode;
  const name = code >= 48 && code <= 90 && String.fromCharCode(code).toLowerCase();
  return name && (shiftKey ? `shift+${name}` : name);
}

function submit() {
  document.activeElement.blur(); // which saves a rule that is being edited
  document.querySelector("button[name=submit]")?.click();
}

/** The question that the next digit answers. The page's style marks it. */
function goToScale(name) {
  document.documentElement.dataset.knownsScale = name ?? "";
}

function rate(mark) {
  const scale = control(document.documentElement.dataset.knownsScale);
  scale?.setRating(mark);
  goToScale(SCALES.find((name) => !control(name).rating));
}

/** What a letter or a digit does, if anything. */
function action(key) {
  if (key === "b" && !element("back").hidden) return () => element("back").click();
  if (!document.querySelector(".k-task")) return null;
  if (key === "a" && control("typed")) return () => document.querySelector("input[name=typed]").focus();
  if (control("fluency") && /^[1-5]$/.test(key)) return () => rate(Number(key));
  const scale = SCALES.find((name) => control(name)?.hotkey === key);
  if (scale) return () => goToScale(scale);
  const box = allBoxes().find((other) => other.hotkey === key);
  return box && (() => {
    toggle(box);
    if (box.resultValue === "kept") submit();
  });
}

addEventListener("keydown", (event) => {
  if (!editor) return;
  const isChord = event.ctrlKey || event.metaKey || event.altKey;
  let act;
  if (hasDialog()) act = (keyName(event) && !isChord) || (isChord && event.key === "Enter") ? () => {} : null;
  else if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) act = submit;
  else if (event.key === "Escape" && isTyping(event)) act = () => event.target.blur();
  else if (event.key === "Escape" && !element("message").hidden) act = () => say();
  else if (!isChord && !isTyping(event) && keyName(event)) act = action(keyName(event));
  if (!act) return;
  event.preventDefault();
  event.stopPropagation();
  if (!event.repeat) act();
}, true);

// The editor listens on the document, and would take Enter from every button and link.
document.documentElement.addEventListener("keydown", (event) => editor && event.key === "Enter" && event.stopPropagation());

addEventListener("click", (event) => {
  if (editor && event.target.closest?.(".k-marks")) setTimeout(() => goToScale(SCALES.find((name) => !control(name).rating)));
});
