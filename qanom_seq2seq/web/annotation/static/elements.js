/** Make an element. Strings become text nodes, so nobody's words are ever read as markup. */
function h(selector, properties = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = document.createElement(tag);
  node.classList.add(...classes.filter(Boolean));
  return fill(Object.assign(node, properties), ...children);
}

function fill(node, ...children) {
  node.replaceChildren(...children.flat(Infinity).filter((child) => child));
  return node;
}

/**
 * A double-click counts once, since its second click may land on whatever the first brought up.
 * A click leaves the focus alone, or the next Space or Enter would press the button again.
 */
function button(label, key, step, properties = {}) {
  const hint = key && h("kbd", { ariaHidden: "true" }, key);
  const onclick = (event) => void (event.detail < 2 && inputs.run(step));
  const onmousedown = (event) => event.preventDefault();
  return h("button", { type: "button", onclick, onmousedown, ...properties }, label, hint);
}

/** A table whose cells carry their column's title, for screens too narrow for columns. */
function table(className, titles, rows) {
  const cell = (content, i) => {
    const node = h("td", {}, content);
    node.dataset.title = titles[i];
    return node;
  };
  return h(
    `table.${className}`,
    {},
    h("thead", {}, h("tr", {}, titles.map((title) => h("th", {}, title)))),
    h("tbody", {}, rows.map(({ cells, kind = "" }) => h(`tr.${kind}`, {}, cells.map(cell)))),
  );
}

function whenShown(root, callback) {
  let wasShown = false;
  new ResizeObserver(() => {
    const isShown = root.offsetWidth > 0;
    if (isShown && !wasShown) callback();
    wasShown = isShown;
  }).observe(root);
}

const words = (tokens, [start, end]) => tokens.slice(start, end).join(" ");
const overlaps = (a, b) => a[0] < b[1] && b[0] < a[1];
const isSame = (a, b) => JSON.stringify(a) === JSON.stringify(b);
const number = (count) => count.toLocaleString("en");
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
