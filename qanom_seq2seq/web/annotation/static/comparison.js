/** The annotators' labels side by side, with overlapping answers in one row. */
function comparisonTable(form) {
  const { people, rows } = form.task.comparison;

  /** Whether the form has this answer under this wording or, failing anyone's, an equivalent. */
  function isKept({ question, span, is_negated, modality }, { verdict, cells }) {
    const qa = form.qas.find(({ answers }) => answers.some((answer) => isSame(answer, span)));
    if (!qa || qa.question === question) return Boolean(qa);
    const wordings = cells.flat().filter((other) => isSame(other.span, span));
    if (verdict === "roles differ" || wordings.some((other) => other.question === qa.question))
      return false;
    return is_negated === form.draft.is_negated && modality === form.draft.modality;
  }

  const choice = (argument, { draft }, row) =>
    button(
      [argument.question, " ", h("b", {}, form.text(argument.span))],
      null,
      () => form.adopt({ ...argument, verb: draft.verb }),
      {
        className: "argument",
        title: "Use this question and answer",
        ariaPressed: `${isKept(argument, row)}`,
      },
    );
  const line = (verdict, cells) => ({
    kind: verdict === "agreed" ? "agreed" : "disputed",
    cells: [...cells, h("span.verdict", {}, verdict)],
  });
  const choices = (row) =>
    row.cells.map((cell, i) => cell.map((argument) => choice(argument, people[i], row)));
  const decisions = people.map(({ draft }) => decisionText(draft));
  return table(
    "comparison",
    [...people.map(({ name }) => name), ""],
    [
      line(new Set(decisions).size > 1 ? "decisions differ" : "agreed", decisions),
      ...rows.map((row) => line(row.verdict, choices(row))),
    ],
  );
}
