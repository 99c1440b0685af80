const MODALITIES = {
  actual: "It happened, happens or is happening",
  possible: "It may or can happen, or is feared or asked for",
  future: "It will happen, or is planned",
  required: "It must or should happen",
};

/** What is said of the noun as a whole: its verb, whether it is verbal, and how it is meant. */
class Decision {
  constructor(form) {
    Object.assign(this, { form, toggles: [] });
    const { task, draft } = form;
    const take = () => this.verb.isConnected && this.takeVerb();
    this.verb = h("input.verb", {
      ariaLabel: "Verb",
      value: draft.verb,
      spellcheck: false,
      autocapitalize: "none",
      onblur: () => inputs.run(take, { needsSight: false }),
    });
    const yes = this.toggle("Yes", "Y", ["is_verbal", true], () => form.decide(true));
    const no = this.toggle("No", "N", ["is_verbal", false], () => form.decide(false));
    const negated = this.toggle("negated", "X", ["is_negated", true], () => this.negate());
    const thing = this.toggle("a person or thing", "T", ["is_event", false], () => this.flipKind());
    const modalities = Object.entries(MODALITIES).map(([modality, title]) =>
      this.toggle(modality, null, ["modality", modality], () => form.reword({ modality }), title),
    );
    const group = (...buttons) => h("span.buttons", { role: "group" }, buttons);
    const noun = h("b", {}, task.tokens[task.index]);
    const question = h("span", {}, "Does ", noun, " here speak of an event of the verb ");
    const first = h("div.decision", {}, question, this.verb, h("kbd", {}, "V"), group(yes, no));
    const traits = [negated, group(modalities), h("kbd", {}, "M"), group(thing)];
    this.traits = h("div.decision.traits", {}, traits);
    this.node = h("div.decisions", {}, first, this.traits);
  }

  /** A button that shows as pressed while a field of the draft has a value. */
  toggle(label, key, [field, value], step, title = "") {
    const node = button(label, key, step, { title });
    this.toggles.push({ node, field, value });
    return node;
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

  flipKind() {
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
        t: () => this.flipKind(),
      }),
    };
    return key.toLowerCase() in steps && (steps[key.toLowerCase()]() ?? true);
  }

  render() {
    const { draft } = this.form;
    for (const { node, field, value } of this.toggles)
      node.ariaPressed = `${draft[field] === value}`;
    this.traits.hidden = !draft.is_verbal;
  }
}
