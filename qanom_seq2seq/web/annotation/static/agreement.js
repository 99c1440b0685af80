const MEASURES = {
  ua_f1: ["UA F1", "unlabelled arguments: both gave the answer, in roughly the same words."],
  la_f1: ["LA F1", "labelled arguments: both also asked about it in the same role."],
  role_f1: ["Role F1", "both asked a question that shares an answer, however worded."],
  detection_accuracy: ["Is verbal", "both gave the same yes or no."],
};

/** The agreement tab. It is worked out afresh each time it is shown. */
function showAgreement(root) {
  async function load(args = {}) {
    if (!root.children.length) fill(root, h("p", {}, "Scoring…"));
    const scores = await call("agreement", args, 300);
    const top = scores.has_gold ? traineeScores(scores) : teamScores(scores);
    fill(root, top, legend(), feedbackList(scores), waitingSign);
  }

  function teamScores({ pairs, mean, annotators }) {
    const choose = (annotator) =>
      button(annotator, null, () => load({ annotator }), { title: "Show their feedback" });
    const means = pairs.length > 1 ? [["Mean of the pairs", mean]] : [];
    return [
      h("h2", {}, "Between annotators"),
      scoreTable("Pair", [...pairs.map((pair) => [pair.names.join(" and "), pair]), ...means]) ||
        h("p", {}, "No item has been labelled by two people yet."),
      h("h2", {}, "Against the consolidated labels"),
      scoreTable("Annotator", annotators.map((one) => [choose(one.name), one])) ||
        h("p", {}, "There is nothing to compare with yet."),
    ];
  }

  function traineeScores({ annotators, ungraded }) {
    const label = `Grade ${counted(ungraded, "new label")}`;
    const grade = button(label, null, () => load({ grade: true }));
    return [
      h("h2", {}, "Against gold"),
      ungraded && h("p.notice.links", {}, grade, "A label that has been graded cannot be changed."),
      scoreTable("Annotator", annotators.map((one) => [one.name, one])) ||
        h("p", {}, "None of your labels has been graded yet."),
    ];
  }

  const reload = () => inputs.run(load);
  inputs.onproblem = (problem) => {
    if (problem.needs) askWho(root, problem, reload);
    else fill(root, h("p.error", {}, problem.message), button("Try again", null, load));
  };
  whenShown(root, reload);
}

function scoreTable(heading, rows) {
  const percent = (value) => (value === null ? "–" : (100 * value).toFixed(1));
  const row = ([label, scores]) => {
    const figures = Object.keys(MEASURES).map((key) => percent(scores[key]));
    return { cells: [label, "items" in scores && number(scores.items), ...figures] };
  };
  const titles = [heading, "Items", ...Object.values(MEASURES).map(([title]) => title)];
  return rows.length && table("scores", titles, rows.map(row));
}

function legend() {
  const line = ([title, meaning]) => h("p", {}, h("b", {}, title), `, ${meaning}`);
  const scale = "100 is full agreement. F1 falls both for what is missed and for what is added.";
  return h("div.hint", {}, Object.values(MEASURES).map(line), h("p", {}, scale));
}

function feedbackList({ shown, feedback, more }) {
  return [
    shown && h("h2", {}, `Feedback for ${shown}`),
    shown && !feedback.length && h("p", {}, "No differences."),
    feedback.map(feedbackCard),
    more && h("p", {}, `${number(more)} earlier items differ too; qanom agreement lists them all.`),
  ];
}

function feedbackCard({ tokens, predicate_idx, differences }) {
  const word = (token, i) => [i === predicate_idx ? h("span.target", {}, token) : token, " "];
  const list = h("ul", {}, differences.map((text) => h("li", {}, text)));
  return h("div.card.feedback", {}, h("p", {}, tokens.map(word)), list);
}
