// Labels of the open item other than the one in the form: saved elsewhere, earlier, or too late.

function decisionText({ verb, is_verbal, is_negated, modality, is_event }) {
  if (!is_verbal) return is_verbal === null ? "Undecided" : "No";
  const traits = [
    is_negated && "negated",
    modality !== "actual" && modality,
    is_event === false && "a person or thing",
  ];
  return ["Yes", `“${verb}”`, ...traits.filter(Boolean)].join(", ");
}

function versionCard(title, draft, tokens, choice) {
  const line = ({ question, answers }) =>
    h("p", {}, question, " ", h("b", {}, answers.map((span) => words(tokens, span)).join(" · ")));
  const lines = draft.is_verbal && draft.qas.map(line);
  const decision = h("p", {}, decisionText(draft));
  return h("div.card.version", {}, h("h3", {}, title), decision, lines, choice);
}

function conflictPanel(task, mine, keepMine, keepOther) {
  const [reason, other] = task.revisions.length
    ? ["This item was saved in another window.", "The saved version"]
    : ["An annotator has changed their label of this item.", "The new automatic merge"];
  return h(
    "div.notice",
    {},
    h("p", {}, `${reason} Which do you keep?`),
    h(
      "div.versions",
      {},
      versionCard("Your edit", mine, task.tokens, button("Keep my edit", null, keepMine)),
      versionCard(other, task.draft, task.tokens, button("Keep this one", null, keepOther)),
    ),
  );
}

function lockedPanel(task, kept, dropAndGoOn) {
  const drop = button("Drop it and go on", null, dropAndGoOn);
  return h(
    "div.notice",
    {},
    h("p", {}, `Read only: ${task.locked}.`),
    kept && versionCard("Your edit, which was not saved", kept.draft, task.tokens, drop),
  );
}

function revisionList({ revisions, tokens, locked }, restore) {
  const card = ({ saved_at, draft }) => {
    const choice = !locked && button("Restore", null, () => restore(draft));
    return versionCard(new Date(1000 * saved_at).toLocaleString(), draft, tokens, choice);
  };
  const earlier = revisions.slice(1);
  const title = h("summary", {}, counted(earlier.length, "earlier version"));
  return earlier.length && h("details", {}, title, h("div.versions", {}, earlier.map(card)));
}
