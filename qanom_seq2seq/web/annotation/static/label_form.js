/** The form for one item. It edits `draft` in place, and calls `onchange` after each edit. */
class LabelForm {
  constructor(task, draft, { onchange, onsave, onmessage }) {
    Object.assign(this, { task, draft, onchange, onsave, onmessage });
    this.answering = null; // The question whose answers are being picked.
    this.replacing = null; // The question that the box will replace.
    this.picker = new AnswerPicker(
      task,
      () => this.qas,
      (span) => this.addAnswer(span),
      (position, word) => this.clickAnswer(this.qas[position], word),
    );
    this.box = new QuestionBox(() => this.context(), (offered) => this.choose(offered));
    this.decision = new Decision(this);
    this.list = h("div.qas");
    this.comparison = h("div");
    this.hint = h(
      "p.hint",
      {},
      "Click an answer’s first and last words. Or type to find each, and mark it with ",
      h("kbd", {}, "Space"),
      button("Done", "Enter", () => this.nextQuestion()),
    );
    const sentence = h("div.card", {}, this.picker.node);
    const parts = [this.comparison, this.decision.node, this.list, this.hint, this.box.node];
    this.node = h("div.label-form", { inert: Boolean(task.locked) }, sentence, parts);
    this.render();
    if (draft.is_verbal && !task.locked) this.box.set("");
  }

  /** The questions on show. Saying "no" hides them, and saying "yes" again brings them back. */
  get qas() {
    return this.draft.is_verbal ? this.draft.qas : [];
  }

  get hasNoQuestions() {
    return this.draft.is_verbal && !this.qas.length;
  }

  /** The draft, without a question that is still waiting for its first answer. */
  get label() {
    return { ...this.draft, qas: this.draft.qas.filter((qa) => qa.answers.length) };
  }

  isTyping(target) {
    return target === this.decision.verb || Boolean(this.box.input.value);
  }

  context() {
    const { tokens, index } = this.task;
    const { verb, is_negated, modality } = this.draft;
    const asked = this.qas.filter((qa) => qa !== this.replacing).map((qa) => qa.question);
    const fromNoun = [...tokens.slice(index), ...tokens.slice(0, index)];
    return { verb, stance: [is_negated, modality], asked, tokens: fromNoun };
  }

  decide(isVerbal) {
    this.draft.is_verbal = isVerbal;
    if (isVerbal) return this.ask();
    this.answer(null);
    if (!this.draft.qas.length) return this.onsave();
    this.onmessage("Save to drop the questions, or answer yes to bring them back.");
  }

  /** Change the verb, the negation or the modality, and every question with it. */
  async reword(change) {
    const { draft } = this;
    const { verb, is_negated, modality } = { ...draft, ...change };
    const questions = draft.qas.map((qa) => qa.question);
    const stance = [is_negated, modality];
    const reply = await call("reword", { questions, old: draft.verb, new: verb, stance });
    Object.assign(draft, { verb: reply.verb, is_negated, modality });
    draft.qas.forEach((qa, i) => (qa.question = reply.questions[i]));
    this.changed();
    if (draft.is_verbal) this.box.set("");
  }

  /** Go to the question box, for a new question or to replace one. */
  ask(replacing = null) {
    this.answer(null);
    this.replacing = replacing;
    this.box.set(replacing ? replacing.question.slice(0, -1) : "");
    this.render();
    this.box.input.focus();
  }

  /** A question's text for this label, which takes on its negation and modality. */
  async admit({ question, verb, is_negated, modality }) {
    const { draft } = this;
    if (draft.is_negated !== is_negated || draft.modality !== modality)
      await this.reword({ is_negated, modality });
    if (verb === draft.verb) return question;
    const reply = await call("reword", { questions: [question], old: verb, new: draft.verb });
    return reply.questions[0];
  }

  entry(question) {
    let qa = this.draft.qas.find((other) => other.question === question);
    if (!qa) this.draft.qas.push((qa = { question, answers: [] }));
    return qa;
  }

  async choose(offered) {
    const qa = this.entry(await this.admit(offered));
    if (!this.replacing) return this.answer(qa);
    if (qa !== this.replacing) qa.answers.push(...this.replacing.answers.splice(0));
    this.ask();
  }

  /** Take one annotator's answer and question, in place of any answer that it overlaps. */
  async adopt({ span, ...asked }) {
    const question = await this.admit(asked);
    for (const qa of this.draft.qas) qa.answers = qa.answers.filter((a) => !overlaps(a, span));
    this.draft.is_verbal = true;
    this.entry(question).answers.push(span);
    this.ask();
  }

  /** Pick answers for a question, or for none. Questions left without an answer are dropped. */
  answer(qa) {
    this.draft.qas = this.draft.qas.filter((other) => other === qa || other.answers.length);
    Object.assign(this, { answering: qa, replacing: null });
    this.box.input.value = "";
    this.picker.activate(Boolean(qa));
    this.changed();
    this.picker.node.focus();
  }

  addAnswer(span) {
    const taken = this.qas.flatMap((qa) => qa.answers).find((other) => overlaps(other, span));
    if (!taken) this.answering.answers.push(span);
    this.changed();
    if (taken) throw new Problem(`Answers cannot overlap, and “${this.text(taken)}” is taken.`);
  }

  clickAnswer(qa, word) {
    const span = qa.answers.find((answer) => overlaps(answer, [word, word + 1]));
    if (!this.answering) this.answer(qa);
    else if (qa === this.answering) this.removeAnswer(qa, span);
    else this.addAnswer(span);
  }

  removeAnswer(qa, span) {
    qa.answers = qa.answers.filter((other) => other !== span);
    this.answer(qa);
  }

  finishAnswer() {
    this.picker.finish();
    if (!this.answering.answers.length)
      throw new Problem("Pick an answer first, or press Esc to drop the question.");
  }

  nextQuestion() {
    if (this.answering) this.finishAnswer();
    this.ask();
  }

  /** Throws a Problem that says what is missing, unless the form holds a whole label. */
  async finish() {
    await this.decision.takeVerb();
    if (this.answering) this.finishAnswer();
    if (this.draft.is_verbal === null) throw new Problem("Answer yes or no first.");
    if (this.draft.is_verbal && this.box.input.value.trim())
      throw new Problem("Finish the question that you are typing, or press Esc to drop it.");
  }

  async leaveVerb() {
    await this.decision.takeVerb();
    if (this.draft.is_verbal) this.ask();
    else this.picker.node.focus();
  }

  /** Returns false unless the key is one of the form's. */
  press(key, target) {
    if (target === this.decision.verb) {
      if (key === "Escape") this.decision.resetVerb();
      return /^(Enter|Escape)$/.test(key) && this.leaveVerb();
    }
    if (key === "Escape") {
      if (this.picker.isUnderway) this.picker.activate(true);
      else if (this.answering || this.box.input.value) this.ask();
      else this.picker.node.focus();
    } else if (target === this.box.input) return this.box.press(key);
    else if (!this.answering) {
      const isChoice = this.draft.is_verbal && /^[1-9]$/.test(key);
      return isChoice ? this.box.press(key) : this.decision.press(key);
    } else if (key === "Enter") this.nextQuestion();
    else if (key === "Backspace") this.removeAnswer(this.answering, this.answering.answers.at(-1));
    else return this.picker.press(key);
    return true;
  }

  text(span) {
    return words(this.task.tokens, span);
  }

  changed() {
    this.render();
    this.onchange();
  }

  render() {
    fill(this.list, this.qas.map((qa, position) => questionRow(this, qa, position)));
    fill(this.comparison, this.task.comparison && comparisonTable(this));
    this.hint.hidden = !this.answering;
    this.box.node.hidden = !this.draft.is_verbal || Boolean(this.answering || this.task.locked);
    this.decision.render();
    this.picker.render();
  }
}
