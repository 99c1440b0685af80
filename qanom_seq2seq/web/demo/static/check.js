class CheckForm extends Form {
  values() {
    return { text: this.fields.text.value, source: this.fields.source.value };
  }
}

new CheckForm(
  "check",
  "Press Check to mark the words that the source may not support.",
  "Checking… The first check also fetches and loads a model of 370 MB.",
);
