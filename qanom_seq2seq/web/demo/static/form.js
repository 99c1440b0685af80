/** A text box, which typing, an example or a file fills. The latest of these wins. */
class Box {
  upload = null;
  /** While a file is being read, a promise that ends with its error, if it has one. */
  reading = null;
  #reader = null;

  constructor(root, form) {
    this.name = root.dataset.box;
    this.area = root.querySelector("textarea");
    this.caption = root.querySelector(".caption");
    this.area.addEventListener("input", () => (this.changed(), form.forget()));
    const chooser = root.querySelector("[type=file]");
    root.querySelector(".upload").addEventListener("click", () => chooser.click());
    chooser.addEventListener("change", () => {
      const [file] = chooser.files;
      chooser.value = ""; // Or else choosing the same file again would be no change.
      if (!file) return;
      this.reading = this.#read(file);
      form.uploading();
    });
  }

  /** The uploaded file, for as long as the box holds its text. */
  get file() {
    return this.upload?.text === this.area.value ? this.upload : null;
  }

  fill(text, upload = null) {
    this.area.value = text;
    this.upload = upload && { ...upload, text: this.area.value }; // The box evens out line ends.
    this.changed();
  }

  changed() {
    this.#reader?.abort();
    this.reading = null;
    const { name, notes } = this.upload ?? {};
    const edited = `Edited, so it is parsed as one text, without any ids or columns of ${name}.`;
    const unfiled = this.upload && this.name === "parse" ? edited : "";
    this.caption.textContent = this.file ? [name, ...notes].join("; ") : unfiled;
  }

  async #read(file) {
    this.#reader?.abort();
    const { signal } = (this.#reader = new AbortController());
    const query = new URLSearchParams({ name: file.name, box: this.name });
    const reply = await post(`read?${query}`, file, signal);
    if (signal.aborted) return null;
    this.reading = null;
    if (reply.error) return reply.error;
    this.fill(reply.text, { ...reply, name: file.name });
  }
}

/** A form and its result. Each action gives up the one before, so the result is never stale. */
class Form {
  #latest = null;

  constructor(route, prompt, waiting) {
    Object.assign(this, { route, prompt, waiting });
    this.form = element.querySelector("form");
    this.fields = this.form.elements;
    this.boxes = [...element.querySelectorAll("[data-box]")].map((root) => new Box(root, this));
    this.form.addEventListener("submit", (event) => (event.preventDefault(), this.run()));
    this.form.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || !(event.shiftKey || event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      this.run();
    });
    this.view = element.querySelector(".view");
    this.show({ summary: prompt });
  }

  /** Send the form, after any upload, and after `delay` in which nothing else was done. */
  async run(delay = 0) {
    const signal = await this.#afterUploads();
    if (signal.aborted) return;
    this.#wait(this.waiting);
    await new Promise((resolve) => setTimeout(resolve, delay));
    const reply = await post(this.route, jsonBody(this.values()), signal);
    if (!signal.aborted) this.show(reply);
  }

  /** A text has changed. */
  async forget() {
    if (!(await this.#afterUploads()).aborted) this.show({ summary: this.prompt });
  }

  uploading() {
    this.forget();
  }

  show({ summary = "", error = "", view = "", downloads = {} }) {
    this.#say(summary, error, downloads);
    this.view.innerHTML = view;
    this.view.ariaBusy = false;
  }

  /** Begin an action. Its signal is aborted when a later one begins, or an upload fails. */
  async #afterUploads() {
    this.#latest?.abort();
    const action = (this.#latest = new AbortController());
    const readings = this.boxes.map((box) => box.reading).filter(Boolean);
    if (readings.length) {
      this.show({});
      this.#wait("Reading the file…");
    }
    const error = (await Promise.all(readings)).find(Boolean);
    if (error && !action.signal.aborted) {
      this.show({ error });
      action.abort();
    }
    return action.signal;
  }

  #wait(summary) {
    this.#say(summary, "", {});
    this.view.ariaBusy = true;
  }

  #say(summary, error, downloads) {
    element.querySelector("[role=status]").textContent = summary;
    element.querySelector(".error").textContent = error;
    const links = element.querySelector(".downloads");
    for (const link of links.children) URL.revokeObjectURL(link.href);
    links.replaceChildren(...Object.entries(downloads).map(downloadLink));
  }
}

function downloadLink([name, content]) {
  return Object.assign(document.createElement("a"), {
    href: URL.createObjectURL(new Blob([content])),
    download: name,
    textContent: `Download ${name.split(".").pop().toUpperCase()}`,
  });
}
