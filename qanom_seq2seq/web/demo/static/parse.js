const SETTLING_MS = 250;

class ParseForm extends Form {
  /** The place of the chosen predicate in each sentence of the text `#shown`. */
  #chosen = new Map();
  #shown = null;

  constructor() {
    super("parse", "Press Parse to see this text's questions and answers.", "Parsing…");
    const { threshold, slider } = this.fields;
    slider.addEventListener("input", () => (threshold.value = slider.value));
    threshold.addEventListener("input", () => (slider.value = threshold.value || props.threshold));
    element.querySelector(".options").addEventListener("input", () => this.run(SETTLING_MS));
    element.querySelectorAll(".examples button").forEach((button, number) => {
      button.addEventListener("click", () => this.#choose(props.examples[number]));
    });
    this.view.addEventListener("click", ({ target }) => {
      const sentence = target.matches("input") && target.closest(".q-sentence");
      if (sentence) this.#chosen.set(this.#sentences().indexOf(sentence), placeOf(target));
    });
  }

  values() {
    const { text, threshold, verbs, statements, contextualize, context } = this.fields;
    return {
      text: text.value,
      records: this.boxes[0].file?.records,
      threshold: threshold.value || null,
      verbs: verbs.checked,
      statements: statements.checked,
      contextualize: contextualize.checked,
      context: context.value,
    };
  }

  uploading() {
    this.run();
  }

  async run(delay) {
    await super.run(delay);
    if (this.#shown !== this.fields.text.value) this.#chosen.clear();
    this.#shown = this.fields.text.value;
    this.#sentences().forEach(({ elements: [...choices] }, number) => {
      if (!choices.length) return;
      if (!this.#chosen.has(number)) this.#chosen.set(number, placeOf(choices[0]));
      const kept = choices.find((choice) => placeOf(choice) === this.#chosen.get(number));
      if (kept) kept.checked = true;
    });
  }

  #sentences() {
    return [...this.view.querySelectorAll(".q-sentence")];
  }

  #choose(example) {
    const { verbs, context } = this.fields;
    verbs.checked ||= example.verbs;
    context.value = Math.max(context.value, example.context);
    this.boxes[0].fill(example.text);
    this.show({});
    this.run();
  }
}

/** How many characters of its sentence come before a predicate. */
function placeOf(choice) {
  const before = new Range();
  before.setStart(choice.closest(".q-text"), 0);
  before.setEndBefore(choice);
  return before.toString().length;
}

new ParseForm().run();
