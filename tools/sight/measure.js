// Shows a generated page, and returns its labels in the order of painting, in the screenshot's pixels.
async ({ style, classes, html }) => {
  document.querySelector("#own").textContent = style;
  document.body.className = classes;
  document.body.innerHTML = html;
  await Promise.allSettled([...document.images].map((image) => image.decode()));
  document.body.getBoundingClientRect(); // fonts only start to load with the layout
  await document.fonts.ready;

  const labels = [];
  const range = document.createRange();
  const cut = (box, view) => ({
    left: Math.max(box.left, view.left),
    top: Math.max(box.top, view.top),
    right: Math.min(box.right, view.right),
    bottom: Math.min(box.bottom, view.bottom),
  });
  const add = (kind, box, view, states = "") => {
    const { left, top, right, bottom } = cut(box, view);
    const sides = [left, top, right - left, bottom - top];
    labels.push([kind, ...sides.map((side) => Math.round(side * devicePixelRatio)), states]);
  };
  const visit = (node, view) => {
    if (node.nodeType === Node.TEXT_NODE) {
      range.selectNode(node);
      if (node.data.trim()) for (const line of range.getClientRects()) add("text", line, view);
      return;
    }
    const box = node.getBoundingClientRect();
    if (box.top > view.bottom) return;
    const { kind, states } = node.dataset;
    if (kind) for (const part of node.getClientRects()) add(kind, part, view, states);
    if (node.matches("input, select, textarea")) {
      if (kind !== "checkbox") add("maybe text", box, view); // their text is no node of the page
    } else if (kind !== "icon") {
      const inner = getComputedStyle(node).overflow === "visible" ? view : cut(box, view);
      for (const child of node.childNodes) visit(child, inner);
    }
  };
  for (const child of document.body.children) visit(child, { left: 0, top: 0, right: innerWidth, bottom: innerHeight });
  return labels;
};
