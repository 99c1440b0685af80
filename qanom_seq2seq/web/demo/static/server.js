const NO_ANSWER = "No answer from the server. Your text is still here: please try again.";

/** Post to one of the demo's routes. A failure comes back as a reply with an `error`. */
async function post(route, body, signal) {
  if (body.size > props.most_mb * 2 ** 20) {
    return { error: `Sorry, this demo takes up to ${props.most_mb} MB at a time.` };
  }
  try {
    const response = await fetch(`action/${route}`, { method: "POST", body, signal });
    if (response.status === 500) return { error: "The server failed on this. Its log says why." };
    return response.ok ? await response.json() : { error: NO_ANSWER };
  } catch {
    return { error: NO_ANSWER };
  }
}

/** Text that was cut in the middle of an emoji is mended, since it is not valid JSON. */
function jsonBody(values) {
  const mend = (_, value) => (typeof value === "string" ? value.toWellFormed() : value);
  return new Blob([JSON.stringify(values, mend)], { type: "application/json" });
}
