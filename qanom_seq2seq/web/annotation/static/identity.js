/** Ask for what a Problem needs: a name, a login, or to go on as whoever the browser now is. */
function askWho(root, { message, needs }, then) {
  if (needs === "name") return askName(root, message, then);
  const way =
    needs === "login"
      ? button("Log in again", null, () => location.assign("logout"))
      : button("Reload", null, () => location.reload());
  const kept = identity && `Any unsaved work stays in this browser, for ${identity.person}.`;
  const reason = h("p.error", { role: "alert" }, `Nothing can be saved here: ${message}.`);
  fill(root, h("div.card.welcome", {}, reason, kept && h("p", {}, kept), way));
}

/** Without logins, people say who they are. Each browser tab can be someone else. */
function askName(root, message, then) {
  const name = h("input", { required: true, value: localStorage.getItem(NAME_KEY) ?? "" });
  const problem = sessionStorage.getItem(NAME_KEY) !== null && h("p.error", {}, message);
  const onsubmit = (event) => {
    event.preventDefault();
    for (const storage of [sessionStorage, localStorage]) storage.setItem(NAME_KEY, name.value);
    then();
  };
  const label = h("label", {}, "Your name, the same each time", name);
  const start = h("button.primary", {}, "Start");
  fill(root, h("form.card.welcome", { onsubmit }, label, start, problem));
  name.focus();
  name.select();
}

/** Give back the person's unfinished items, and let someone else in. */
async function leave() {
  await call("leave");
  sessionStorage.removeItem(NAME_KEY);
  if (identity.is_login) location.assign("logout");
  else location.reload();
}
