/** One question of a label, with its answers and the buttons that change them. */
function questionRow(form, qa, position) {
  const isCurrent = qa === form.answering || qa === form.replacing;
  const answer = (span) =>
    button(`${form.text(span)} ×`, null, () => form.removeAnswer(qa, span), {
      className: "answer",
      title: "Remove this answer",
    });
  return h(
    `div.qa.${colour(position)}.${isCurrent ? "current" : ""}`,
    {},
    button(qa.question, null, () => form.ask(qa), { className: "question", title: "Reword" }),
    h("span.answers", {}, qa.answers.map(answer)),
    button("Add answer", null, () => form.answer(qa)),
    button("Remove", null, () => ((qa.answers = []), form.ask())),
  );
}
