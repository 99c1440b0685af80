/**
 * The sentence, in which answers are picked by their first and last words. Only clicks and keys
 * choose words. Where the pointer merely passes, it shows what a click would take.
 */
class AnswerPicker {
  /** `onspan` gets each run of words picked, and `onanswer` each existing answer clicked. */
  constructor(task, qas, onspan, onanswer) {
    Object.assign(this, { tokens: task.tokens, index: task.index, qas, onspan, onanswer });
    this.words = this.tokens.map((token, i) => h("span", this.mouseHandlers(i), token));
    const spaced = this.words.map((word) => [word, " "]);
    this.node = h("p.sentence", { tabIndex: -1, ariaLabel: "Sentence" }, spaced);
    this.node.onmouseleave = () => this.hover(null);
    this.cursor = task.index;
    this.activate(false);
  }

  mouseHandlers(i) {
    // A second click ends an answer of one word, but must not undo an answer that the first ended.
    const click = (isSecond) => (!isSecond || this.anchor !== null) && this.mark(i);
    const drag = (first) => {
      if (!this.isActive || this.anchor !== null || this.owner(first) >= 0) return;
      this.mark(first);
      this.mark(i);
    };
    return {
      onmousemove: () => this.hover(i),
      onmousedown: () => (this.pressed = i),
      onclick: ({ detail }) => void inputs.run(() => click(detail > 1)),
      onmouseup: () => {
        const first = this.pressed ?? i;
        if (first !== i) inputs.run(() => drag(first));
        this.pressed = null;
      },
    };
  }

  activate(isActive) {
    this.isActive = isActive;
    this.reset();
    this.render();
  }

  reset() {
    Object.assign(this, { anchor: null, hovered: null, search: "", missed: "", hasMoved: false });
  }

  get isUnderway() {
    return this.anchor !== null || Boolean(this.missed);
  }

  /** The words from the first one marked to another. */
  spanTo(end) {
    return [Math.min(this.anchor ?? end, end), Math.max(this.anchor ?? end, end) + 1];
  }

  /** The position of the question that a word answers, or -1. */
  owner(i) {
    return this.qas().findIndex((qa) => qa.answers.some((span) => overlaps(span, [i, i + 1])));
  }

  hover(i) {
    this.hovered = this.anchor === null || this.hasMoved ? null : i;
    this.render();
  }

  /** Make a word the first of an answer or, if there is a first, the last. */
  mark(i) {
    if (this.anchor === null && this.owner(i) >= 0) return this.onanswer(this.owner(i), i);
    if (!this.isActive) return;
    this.cursor = i;
    if (this.anchor !== null) return this.pick();
    this.reset();
    this.anchor = i;
    this.render();
  }

  pick() {
    const span = this.spanTo(this.cursor);
    this.reset();
    this.onspan(span);
  }

  /** Take the words that the keys have gone to, if any. An answer with only a start is refused. */
  finish() {
    this.checkFound();
    if (this.hasMoved) return this.pick();
    if (this.anchor === null) return;
    const first = this.tokens[this.anchor];
    throw new Problem(`Mark the answer’s last word, or “${first}” again if it is the only one.`);
  }

  checkFound() {
    if (this.missed) throw new Problem(`No free word starts with “${this.missed}”.`);
  }

  move(i, search = "") {
    const cursor = Math.max(0, Math.min(this.tokens.length - 1, i));
    Object.assign(this, { cursor, search, missed: "", hovered: null, hasMoved: true });
    this.node.focus();
    this.render();
  }

  /** Go to the next word that starts with the letters typed. A repeated letter steps onward. */
  find(letter) {
    const count = this.tokens.length;
    const next = (prefix, from) =>
      this.tokens
        .map((_, step) => (from + step) % count)
        .filter((i) => this.anchor !== null || this.owner(i) < 0)
        .find((i) => this.tokens[i].toLowerCase().startsWith(prefix));
    const isRepeat = this.search === letter;
    const longer = this.search && !isRepeat ? next(this.search + letter, this.cursor) : undefined;
    if (longer !== undefined) return this.move(longer, this.search + letter);
    const found = next(letter, !this.hasMoved && this.anchor === null ? 0 : this.cursor + 1);
    if (found !== undefined) return this.move(found, letter);
    this.missed = this.search + letter;
    this.checkFound();
  }

  /** Returns false unless the key is one of the picker's. */
  press(key) {
    if (key === " ") (this.checkFound(), this.mark(this.cursor));
    else if (key === "ArrowLeft") this.move(this.cursor - 1);
    else if (key === "ArrowRight") this.move(this.cursor + 1);
    else if (key === "Home") this.move(0);
    else if (key === "End") this.move(Infinity);
    else if (key.length === 1) this.find(key.toLowerCase());
    else return false;
    return true;
  }

  render() {
    const reaches = (end, i) =>
      this.anchor !== null && end !== null && overlaps(this.spanTo(end), [i, i + 1]);
    this.node.classList.toggle("picking", this.isActive);
    this.words.forEach((word, i) => {
      const owner = this.owner(i);
      word.className = owner < 0 ? "word" : `word answer ${colour(owner)}`;
      word.classList.toggle("target", i === this.index);
      word.classList.toggle("cursor", this.isActive && i === this.cursor);
      word.classList.toggle("selected", reaches(this.cursor, i));
      word.classList.toggle("previewed", reaches(this.hovered, i));
    });
  }
}

const colour = (position) => `colour-${position % 6}`;
