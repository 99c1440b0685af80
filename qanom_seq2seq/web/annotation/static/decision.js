const MODALITIES = {
  actual: "It happened, happens or is happening",
  possible: "It may or can happen, or is feared or asked for",
  future: "It will happen, or is planned",
  required: "It must or should happen",
};

/** What is said of the noun as a whole: its verb, whether it is verbal, and how it is meant. */
class Decision {
  constructor(form) {
    const { task, draft } = (this.form = form);
    this.verb = h("input.verb", {
      ariaLabel: "Verb",
      value: draft.verb,
      spellcheck: false,
      autocapitalize: "none",
      onblur: () => inputs.run(() => this.verb.isConnected && this.takeVerb(), { needsSight: false }),
    });
    this.toggles = [];
    const toggle = (label, key, isOn, step, title = "") => {
      const node = button(label, key, step, { title });
      this.toggles.push([node, isOn]);
      return node;
    };
    const verbal = (label, key, value) =>
      toggle(label, key, () => draft.is_verbal === value, () => form.decide(value));
    const modality = ([name, title]) =>
      toggle(name, null, () => draft.modality === name, () => form.reword({ modality: name }), title);
    const noun = h("b", {}, task.tokens[task.index]);
    const answers = h("span.buttons", {}, verbal("Yes", "Y", true), verbal("No", "N", false));
    const question = h("span", {}, "Does ", noun, " here speak of an event of the verb ");
    this.traits = h(
      "div.decision.traits",
      {},
      toggle("negated", "X", () => draft.is_negated === true, () => this.negate()),
      h("span.buttons", { role: "group", ariaLabel: "Modality" }, Object.entries(MODALITIES).map(modality)),
      h("kbd", {}, "M"),
      h("span.buttons", {}, toggle("a person or thing", "T", () => !draft.is_event, () => this.flipEvent())),
    );
    const first = h("div.decision", {}, question, this.verb, h("kbd", {}, "V"), answers);
    this.node = h("div.decisions", {}, first, this.traits);
  }

  /** Take the verb in the box. One that is refused stays there, and blocks saving. */
  takeVerb() {
    return this.verb.value !== this.form.draft.verb && this.changeVerb(this.verb.value);
  }

  async changeVerb(verb) {
    try {
      await this.form.reword({ verb });
    } catch (problem) {
      this.verb.ariaInvalid = "true";
      throw problem;
    }
    this.resetVerb();
  }

  resetVerb() {
    Object.assign(this.verb, { value: this.form.draft.verb, ariaInvalid: null });
  }

  negate() {
    return this.form.reword({ is_negated: !this.form.draft.is_negated });
  }

  nextModality() {
    const names = Object.keys(MODALITIES);
    const next = (names.indexOf(this.form.draft.modality) + 1) % names.length;
    return this.form.reword({ modality: names[next] });
  }

  flipEvent() {
    this.form.draft.is_event = !this.form.draft.is_event;
    this.form.changed();
  }

  /** Returns false unless the key is one of its own. */
  press(key) {
    const steps = {
      y: () => this.form.decide(true),
      n: () => this.form.decide(false),
      v: () => (this.verb.focus(), this.verb.select()),
      ...(this.form.draft.is_verbal && {
        x: () => this.negate(),
        m: () => this.nextModality(),
        t: () => this.flipEvent(),
      }),
    };
    return key.toLowerCase() in steps && (steps[key.toLowerCase()]() ?? true);
  }

  render() {
    for (const [node, isOn] of this.toggles) node.ariaPressed = `${isOn()}`;
    this.traits.hidden = !this.form.draft.is_verbal;
  }
}
