const PAGING = { PageUp: -1, PageDown: 1 };
const NAMED_KEYS = /^(Enter|Control\+Enter|Escape|Tab|Backspace|Arrow\w+|Home|End)$/;

/** Pass the editor the keys that it may have a use for, and leave the browser its own. */
function listenToKeys(editor) {
  const { root } = editor;

  function press(key, target) {
    const { task, form } = editor;
    if (!task || task.locked) return false;
    if (key === "Control+Enter") return editor.save();
    if (key === "0" && form.hasNoQuestions && !form.isTyping(target)) return editor.save(true);
    const isSkip = /^s$/i.test(key) && task.status === "open" && !target.matches("input");
    return form.press(key, target) || (isSkip && editor.skip());
  }

  document.addEventListener("keydown", (event) => {
    const { target, repeat } = event;
    const isOurs = target === document.body || root.contains(target);
    if (!isOurs || !editor.view || !root.offsetWidth || event.isComposing) return;
    const key = keyName(event);
    if (key in PAGING) {
      if (repeat && inputs.isBusy) return event.preventDefault();
      return inputs.key(event, key, () => editor.page(PAGING[key]), { needsSight: false });
    }
    const isClick = target.matches("button, summary") && /^(Enter| )$/.test(key);
    if (isClick || target.type === "number" || !(key.length === 1 || NAMED_KEYS.test(key))) return;
    const isCommand = /Enter/.test(key) || (/^[ns0]$/i.test(key) && !target.matches("input"));
    if (repeat && isCommand) event.preventDefault();
    else inputs.key(event, key, press);
  });
}

function keyName({ key, altKey, ctrlKey, metaKey, shiftKey }) {
  const isShifted = shiftKey && key.length > 1;
  const modifiers = [altKey && "Alt", (ctrlKey || metaKey) && "Control", isShifted && "Shift"];
  return [...modifiers.filter(Boolean), key].join("+");
}
