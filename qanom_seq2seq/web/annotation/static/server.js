const NAME_KEY = "qanom-name";
const NO_ANSWER = "No answer from the server. Your work is kept in this browser: try again.";

/** The project and person whose work is on the page. The server refuses to act as any other. */
let identity = null;

/** Shown, after a delay that the style sheet sets, while any request is unanswered. */
const waitingSign = h("p.waiting", { role: "status", hidden: true }, "Waiting for the server…");
let unanswered = 0;

/** Ask the server. Throws a Problem if it refuses, or is silent for `seconds`. */
async function call(action, args = {}, seconds = 15) {
  const request = { action, arguments: args, identity, name: sessionStorage.getItem(NAME_KEY) };
  waitingSign.hidden = !++unanswered;
  const reply = await post(request, seconds).catch(() => ({ error: NO_ANSWER }));
  waitingSign.hidden = !--unanswered;
  await clickEnded;
  if (!reply.result) throw new Problem(reply.error, reply.needs);
  identity = reply.result.identity;
  return reply.result;
}

async function post(request, seconds) {
  const response = await fetch("action", {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(request),
    signal: AbortSignal.timeout(1000 * seconds),
  });
  if (response.status === 403) return { error: await response.text() };
  return response.ok ? response.json() : { error: NO_ANSWER };
}

/** Replies wait for this, since a button that is redrawn or moved while held loses its click. */
let clickEnded = null;
document.addEventListener("mousedown", () => {
  clickEnded = new Promise((resolve) => {
    document.addEventListener("mouseup", () => setTimeout(resolve), { once: true });
    setTimeout(resolve, 2000); // A context menu swallows the release.
  });
});
