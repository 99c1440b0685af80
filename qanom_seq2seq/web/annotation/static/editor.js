/** One person's walk through a stage: loading, saving, skipping and paging. */
class Editor {
  constructor(root, stage) {
    Object.assign(this, { root, stage, view: null, form: null, drafts: new Drafts(stage) });
    this.message = h("p.error", { role: "alert" });
    this.actions = h("div.actions");
    this.notice = h("div");
    this.status = h("span.status");
    inputs.onproblem = (problem) => this.report(problem);
    inputs.onblind = () => this.say("What you pressed before this item appeared was ignored.");
    whenShown(root, () => this.resume());
    listenToKeys(this);
    // Another window may have put its own edit of the item in this one's place.
    addEventListener("pagehide", () => this.keepEdit());
  }

  get task() {
    return this.view?.task;
  }

  /** Stay on the item if there is one, or else go to the latest unsaved edit, or else the next. */
  resume() {
    const step = async () => {
      const isFirst = !this.view;
      await this.open(this.task?.turn || this.isEdited ? { item: this.task.item } : {});
      const [latest] = this.drafts.all();
      if (isFirst && latest && !this.isEdited) await this.open({ item: latest.item });
    };
    inputs.run(step, { needsSight: false });
  }

  /** Go to an `item` or a `turn`, or else to the next thing to do. */
  open(place = {}) {
    return this.move("open", place);
  }

  /** Where the person is among their items. The next one to do is one past the last. */
  get turn() {
    return this.task?.turn ?? this.view.turns + 1;
  }

  canPage(step) {
    return step < 0 ? this.turn > 1 : Boolean(this.task?.turn || this.task?.locked);
  }

  page(step) {
    return !this.canPage(step) || this.open({ turn: this.turn + step });
  }

  /** `withoutQuestions` confirms that a verbal noun has none, which is valid but rare. */
  async save(withoutQuestions = false) {
    const { form, task, version } = this;
    if (this.hasConflict) throw new Problem("Choose first which version to keep.");
    await form.finish();
    if (form.hasNoQuestions && !withoutQuestions)
      throw new Problem("Add a question, or choose “No question applies”.");
    await this.move("save", { item: task.item, version, draft: form.label }, true);
  }

  skip() {
    return this.move("skip", { item: this.task.item }, !this.form.qas.length);
  }

  /** Ask for another item. Until the person has had time to see it, their input is not for it. */
  async move(action, args, dropsDraft = false) {
    this.keepEdit();
    this.root.ariaBusy = "true";
    clearTimeout(this.arrival);
    let pause = 0;
    try {
      const view = await call(action, { stage: this.stage, ...args });
      if (dropsDraft && !view.is_refused) this.drafts.drop(args.item);
      if (action !== "open") pause = PAUSE_MS;
      inputs.blindUntil = performance.now() + pause;
      this.show(view);
    } finally {
      this.arrival = setTimeout(() => (this.root.ariaBusy = "false"), pause);
    }
  }

  /** `edit` is a draft, with the version that it started from. */
  show(view, edit = view.task && this.drafts.get(view.task.item)) {
    const { task } = view;
    Object.assign(this, { view, form: null, isHeld: false });
    if (task) {
      const { draft, version } = (!task.locked && edit) || task;
      const form = new LabelForm(task, structuredClone(draft), {
        onchange: () => this.form === form && this.changed(),
        onsave: () => this.save(),
        onmessage: (text) => this.say(text),
      });
      Object.assign(this, { form, version });
      this.changed();
    }
    const restore = (draft) => this.show(view, { draft, version: task.version });
    const bottom = h("div.bottom", {}, task && this.actions, this.message);
    const work = task
      ? [this.notice, this.form.node, bottom, revisionList(task, restore)]
      : [finishedCard(this), bottom];
    fill(this.root, header(this), h("div.work", {}, work, looseEnds(this)), waitingSign);
    this.form?.picker.node.focus();
    const isNews = view.is_refused && !task.locked && !this.isEdited;
    this.say(isNews ? "Not saved: this item had changed. Check it as it is now." : "");
    view.is_refused = false;
  }

  get isEdited() {
    return Boolean(this.form) && !isSame(this.form.label, this.task.draft);
  }

  get hasConflict() {
    return this.isEdited && this.version !== this.task.version;
  }

  keepEdit() {
    if (this.isEdited) this.drafts.keep(this.task, this.form.label, this.version);
  }

  dropEdit() {
    this.drafts.drop(this.task.item);
    this.show(this.view);
  }

  changed() {
    const { task } = this;
    if (this.isEdited) {
      this.keepEdit();
      if (!this.isHeld && task.status !== "saved") this.hold();
    } else if (!task.locked) {
      this.drafts.drop(task.item);
      this.version = task.version;
    }
    this.say("");
    this.render();
  }

  /** Keep others off an item that the person has begun. If this fails, saving still checks. */
  async hold() {
    const { view, stage } = this;
    this.isHeld = true;
    const { locked } = await call("start", { stage, item: view.task.item }).catch(() => ({}));
    const lock = () => this.view === view && this.show({ ...view, task: { ...view.task, locked } });
    if (locked) inputs.run(lock, { needsSight: false });
  }

  render() {
    const { task, form, isEdited } = this;
    const start = task.comparison ? "Automatic merge" : task.prefilled && "Pre-filled by the model";
    const states = { saved: "Saved", surplus: "Saved", skipped: "Skipped", open: start };
    fill(this.status, isEdited ? "Not saved yet" : states[task.status]);
    const keepMine = () => this.show(this.view, { draft: form.label, version: task.version });
    const dropAndGoOn = () => (this.drafts.drop(task.item), this.open());
    fill(
      this.notice,
      task.locked && lockedPanel(task, this.drafts.get(task.item), dropAndGoOn),
      this.hasConflict && conflictPanel(task, form.label, keepMine, () => this.dropEdit()),
    );
    fill(
      this.actions,
      !task.locked && [
        button("Save and next", "Ctrl+Enter", () => this.save(), { className: "primary" }),
        form.hasNoQuestions && button("No question applies", "0", () => this.save(true)),
        task.status === "open" && button("Skip", "S", () => this.skip()),
        isEdited && task.status !== "open" && button("Undo my edits", null, () => this.dropEdit()),
      ],
    );
  }

  report(problem) {
    if (problem.needs) {
      this.keepEdit();
      Object.assign(this, { view: null, form: null });
      return askWho(this.root, problem, () => this.resume());
    }
    if (!this.view) fill(this.root, this.message, button("Try again", null, () => this.resume()));
    this.say(problem.message);
  }

  say(text) {
    this.message.textContent = text;
    if (text) this.message.scrollIntoView({ block: "nearest" });
  }
}
