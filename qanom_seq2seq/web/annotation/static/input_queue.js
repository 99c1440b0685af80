/** Something to tell the person. `needs` is set if the page must ask again who they are. */
class Problem extends Error {
  constructor(message, needs) {
    super(message);
    this.needs = needs;
  }
}

/** The longest gap within a double-click or a run of keys. Reading an item takes longer. */
const PAUSE_MS = 500;

/**
 * Runs what the person does in the order in which they did it. A step that returns a promise holds
 * up the later ones, so a slow link changes nothing but the pace. A step that fails cancels them.
 */
class InputQueue {
  steps = [];
  isBusy = false;
  /** Input from before this time was made without sight of the item that it would change. */
  blindUntil = 0;
  onproblem = () => {};
  onblind = () => {};

  /** Returns what the step did, or true if it waits or is ignored. Paging needs no sight. */
  run(step, { needsSight = true, time = performance.now() } = {}) {
    if (this.isBusy) return Boolean(this.steps.push([step, { needsSight, time }]));
    if (needsSight && time < this.blindUntil) {
      // The rest of a run of keys would mean something else without its start.
      this.blindUntil = Math.max(this.blindUntil, time + PAUSE_MS);
      this.onblind();
      return true;
    }
    let result = true;
    this.isBusy = true;
    try {
      result = step();
    } catch (error) {
      this.fail(error);
    }
    if (!(result instanceof Promise)) this.next();
    else result.catch((error) => this.fail(error)).then(() => this.next());
    return result;
  }

  next() {
    this.isBusy = false;
    while (!this.isBusy && this.steps.length) this.run(...this.steps.shift());
  }

  fail(error) {
    this.steps = [];
    if (error instanceof Problem) this.onproblem(error);
    else reportError(error);
  }

  /** Give a key to `press(key, target)`. One that had to wait is typed where the focus now is. */
  key(event, key, press, options) {
    const isLate = this.isBusy;
    const step = () => {
      const target = document.activeElement;
      return press(key, target) || (isLate && target.matches("input") && typeInto(target, key));
    };
    if (this.run(step, { ...options, time: event.timeStamp })) event.preventDefault();
  }
}

function typeInto(input, key) {
  const { selectionStart: start, selectionEnd: end } = input;
  const deleted = start < end ? start : Math.max(0, end - 1);
  if (key.length === 1) input.setRangeText(key, start, end, "end");
  else if (key === "Backspace") input.setRangeText("", deleted, end);
  input.dispatchEvent(new Event("input"));
}

const inputs = new InputQueue();
