// What the editor shows around the item: where the person is, and what is left.

/** A button that goes to another item. Each click counts, however soon it follows the last. */
function pagingButton(label, key, step, properties) {
  const onclick = () => void inputs.run(step, { needsSight: false });
  return button(label, key, null, { onclick, ...properties });
}

function header(editor) {
  const { task, turns, mine, saved, left } = editor.view;
  const last = Math.max(turns, task ? editor.turn : 0);
  const position = h("input", { type: "number", ariaLabel: "Item", min: 1, max: last });
  position.value = editor.turn;
  position.onchange = () => {
    const turn = position.valueAsNumber;
    if (!turn || !position.reportValidity()) return;
    inputs.run(() => editor.open({ turn }), { needsSight: false });
  };
  const { person } = identity;
  return h(
    "div.header",
    {},
    pagingButton("Back", "PgUp", () => editor.page(-1), { disabled: !editor.canPage(-1) }),
    task && h("label", {}, "Item ", position, ` of your ${number(last)}`),
    pagingButton("Forward", "PgDn", () => editor.page(1), { disabled: !editor.canPage(1) }),
    task?.turn && pagingButton("Next to do", null, () => editor.open()),
    task && editor.status,
    h(
      "span.progress",
      {},
      h("progress", { max: saved + left || 1, value: saved, ariaLabel: "Progress" }),
      `${number(saved)} of ${number(saved + left)} done, ${number(mine)} by you`,
    ),
    h("b.person", {}, person),
    pagingButton("Log out", null, leave),
  );
}

/** The person's other items that still need them: those with an unsaved edit, and those skipped. */
function looseEnds(editor) {
  const { task, skipped } = editor.view;
  const unsaved = editor.drafts.all().filter(({ item }) => item !== task?.item);
  const link = ({ item, word }) => button(word, null, () => editor.open({ item }));
  const title = h("summary", {}, `${number(skipped.length)} skipped`);
  const links = h("p.links", {}, skipped.map(link));
  return [
    unsaved.length && h("p.notice.links.unsaved", {}, "Not saved yet:", unsaved.map(link)),
    skipped.length && h("details.skipped", { open: !task }, title, links),
  ];
}

const WHY_EMPTY = {
  generate: "Every item has its annotators.",
  consolidate: "An item comes here when its annotators have saved it, if you are not one of them.",
};

function finishedCard(editor) {
  const { left, skipped, held } = editor.view;
  const unsaved = editor.drafts.all().length;
  const yours = [
    unsaved && counted(unsaved, "unsaved edit"),
    skipped.length && counted(skipped.length, "skipped item"),
  ].filter(Boolean);
  const others = left - skipped.length;
  return h(
    "div.card.finished",
    {},
    h("h2", {}, yours.length ? `Left for you: ${yours.join(" and ")}` : "Nothing left for you"),
    !left && !unsaved && h("p", {}, WHY_EMPTY[editor.stage]),
    others > 0 && h("p", {}, `Waiting for other people: ${number(others)}.`),
    held.map(([name, count]) => h("p", {}, `${name} has started on ${counted(count, "item")}.`)),
    button("Look again", null, () => editor.open()),
  );
}
