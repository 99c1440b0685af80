const RETRY_MS = 2000;

/** The box in which a question is typed. Everything it offers comes from the server's grammar. */
class QuestionBox {
  /** `context()` gives the verb, stance, tokens and questions asked; `onchoose` gets a question. */
  constructor(context, onchoose) {
    Object.assign(this, { context, onchoose, offer: null, highlight: 0 });
    this.input = h("input", {
      ariaLabel: "Question",
      placeholder: "Choose a question below, or type one",
      autocomplete: "off",
      autocapitalize: "none",
      spellcheck: false,
      maxLength: 200,
      oninput: () => this.refresh(),
    });
    this.options = h("div.options");
    this.node = h("div.question-box", {}, this.input, this.options);
  }

  /** The old options keep their room, so that nothing below jumps, but cannot be seen or taken. */
  set(text) {
    this.input.value = text;
    this.options.classList.add("stale");
    this.refresh();
  }

  /** Ask for what fits the text. Only the answer to the latest request is shown. */
  async refresh() {
    const context = this.context();
    const pending = (this.pending = call("complete", { typed: this.input.value, ...context }));
    this.offer = null;
    this.options.ariaBusy = "true";
    const reply = await pending.catch((problem) => problem);
    if (this.pending !== pending) return;
    Object.assign(this, { pending: null, highlight: 0, verb: context.verb });
    Object.assign(this.options, { className: "options", ariaBusy: "false" });
    if (reply instanceof Problem) return this.retry(reply);
    this.offer = reply;
    this.render();
  }

  retry(problem) {
    if (problem.needs) return inputs.fail(problem);
    fill(this.options, h("p.error", {}, `No suggestions for now. ${problem.message}`));
    clearTimeout(this.timer);
    const isWanted = () => this.node.isConnected && !this.offer && !this.pending;
    this.timer = setTimeout(() => isWanted() && this.refresh(), RETRY_MS);
  }

  /** Returns false unless the key is one of the box's. */
  press(key) {
    const isStuck = this.offer && this.input.ariaInvalid;
    const isCompleting = key === "Tab" && this.input.value && !isStuck;
    return (isCompleting || /^(Enter|ArrowUp|ArrowDown|[1-9])$/.test(key)) && this.take(key);
  }

  async take(key) {
    if (!this.offer && !this.pending) this.refresh();
    while (this.pending) await this.pending;
    const { questions, continuations } = this.offer;
    if (key.startsWith("Arrow")) {
      const step = key === "ArrowDown" ? 1 : questions.length - 1;
      this.highlight = (this.highlight + step) % questions.length || 0;
      return this.render();
    }
    const question = questions[key === "Enter" ? this.highlight : key - 1];
    if (question) await this.onchoose({ ...question, verb: this.verb });
    else if (isNaN(key) && continuations.length) this.set(`${continuations[0]} `);
  }

  render() {
    const { verb } = this;
    const { questions, continuations } = this.offer;
    const isStuck = !questions.length && !continuations.length;
    const question = (offered, i) => {
      const hint = h(i < 9 ? "kbd" : "kbd.blank", { ariaHidden: "true" }, `${(i + 1) % 10}`);
      const className = `option ${i === this.highlight ? "current" : ""}`;
      const choose = () => this.onchoose({ ...offered, verb });
      return button([hint, offered.question], null, choose, { tabIndex: -1, className });
    };
    const word = (text, i) => {
      const key = i === 0 && this.input.value && "Tab";
      const accept = () => (this.set(`${text} `), this.input.focus());
      return button(text.split(" ").at(-1), key, accept, { tabIndex: -1 });
    };
    this.input.ariaInvalid = isStuck ? "true" : null;
    fill(
      this.options,
      isStuck && h("p.error", {}, "No valid question starts like this."),
      h("div.questions", {}, questions.map(question)),
      continuations.length && h("div.next-words", {}, "Next word", continuations.map(word)),
    );
  }
}
