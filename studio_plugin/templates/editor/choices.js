// Ticking one box settles those that depend on it, so that an answer does not contradict itself.
// The server has the last word on that; here it only saves people from being sent back.

const HARMFUL = "-harmful";
const RULES = ["lexical", "syntactic"], POINTERS = ["changes", "whole"];

const answer = () => editor.lsf.annotationStore.selected;
const control = (name) => answer().names.get(name);
const boxesOf = (...names) => names.flatMap((name) => control(name)?.tiedChildren ?? []);
const allBoxes = () => [...answer().names.values()].filter((tag) => tag.type === "choices").flatMap((tag) => tag.tiedChildren);

/** The boxes to tick and to untick along with this one. */
function consequences(box, isTicked) {
  const name = box.parent.name, value = box.resultValue;
  const named = (...values) => allBoxes().filter((other) => values.includes(other.resultValue));
  if (RULES.includes(name)) {
    const rule = value.replace(HARMFUL, "");
    if (!isTicked) return { untick: named(value + HARMFUL) };
    const rivals = editor.lsf.task.dataObj[name].find((choice) => choice.value === rule).rivals ?? [];
    return { tick: named(rule), untick: [...named(...rivals, ...rivals.map((id) => id + HARMFUL)), ...boxesOf("no_rule")] };
  }
  if (!isTicked) return {};
  if (name === "no_rule") return { untick: boxesOf(...RULES) };
  if (POINTERS.includes(name)) {
    return { tick: named("lost"), untick: [...named("kept"), ...boxesOf(...POINTERS.filter((other) => other !== name))] };
  }
  const others = box.parent.choice === "multiple" ? [] : boxesOf(name).filter((other) => other !== box);
  return { untick: value === "kept" ? [...others, ...boxesOf(...POINTERS)] : others };
}

/** As one step of the editor's history. A round box cannot be unticked. */
function toggle(box) {
  if (box.isReadOnly()) return;
  const isTicked = !box.sel || !box.isCheckbox;
  const { tick = [], untick = [] } = consequences(box, isTicked);
  const changes = [[box, isTicked], ...tick.map((other) => [other, true]), ...untick.map((other) => [other, false])];
  answer().history.freeze("knowns");
  for (const [changed, state] of changes.filter(([changed, state]) => changed.sel !== state)) {
    changed.setSelected(state);
    changed.parent.updateResult();
  }
  if (box.resultValue === "kept") selections().forEach((region) => answer().deleteRegion(region));
  answer().history.unfreeze("knowns");
}

const selections = () => answer().regions.filter((region) => !region.classification);

addEventListener("click", (event) => {
  if (!editor || !event.target.closest?.(".k-task")) return;
  const words = event.target.closest(".k-pair [class*=k-m], .k-badge");
  let box;
  if (event.target.matches(".lsf-choice input")) {
    box = allBoxes().find((other) => other._value === event.target.name);
  } else if (words && getSelection().isCollapsed) {
    const first = words.className.match(/k-m(\d+)/)?.[1];
    box = allBoxes().find((other) => (first ? new RegExp(`k-c${first}\\b`).test(other.html) : other.hotkey === words.dataset.key));
  }
  if (!box) return;
  event.preventDefault();
  event.stopPropagation();
  toggle(box);
}, true);

// A Check has one label, which the editor would put down after each selection.
addEventListener("mousedown", (event) => {
  if (!editor || !event.target.closest?.(".k-words")) return;
  for (const label of boxesOf("complex_words", "simple_words")) label.setSelected(true);
}, true);
