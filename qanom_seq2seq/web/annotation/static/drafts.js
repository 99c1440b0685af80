/** A person's unsaved labels at one stage. The browser keeps them after its tabs are closed. */
class Drafts {
  constructor(stage) {
    this.stage = stage;
  }

  get prefix() {
    return `qanom-draft ${JSON.stringify([identity.project, identity.person, this.stage])} `;
  }

  /** The latest first. */
  all() {
    return Object.keys(localStorage)
      .filter((key) => key.startsWith(this.prefix))
      .map((key) => JSON.parse(localStorage.getItem(key)))
      .sort((a, b) => b.time - a.time);
  }

  get(item) {
    return JSON.parse(localStorage.getItem(this.prefix + item));
  }

  /** `version` is the item's when the edit began. */
  keep({ item, tokens, index }, draft, version) {
    const kept = { item, word: tokens[index], draft, version, time: Date.now() };
    localStorage.setItem(this.prefix + item, JSON.stringify(kept));
  }

  drop(item) {
    localStorage.removeItem(this.prefix + item);
  }
}
