// Evaluates to a list of what is wrong with the page as it is laid out now.
(() => {
  const faults = [];
  const all = (selector, root = document) =>
    [...root.querySelectorAll(selector)].filter((element) => element.getClientRects().length);
  const box = (element) => element.getBoundingClientRect();
  const middle = (element) => [box(element).x + box(element).width / 2, box(element).y + box(element).height / 2];
  const isWithin = (a, b) =>
    a.left > b.left - 1 && a.right < b.right + 1 && a.top > b.top - 1 && a.bottom < b.bottom + 1;
  const overlaps = (a, b) =>
    a.left < b.right && b.left < a.right && a.top < b.bottom - 1 && b.top < a.bottom - 1;
  const seconds = (text) => {
    const [, number, unit] = text.match(/([\d.]+) (s|ms|µs|ns)$/);
    return number * { s: 1, ms: 1e-3, µs: 1e-6, ns: 1e-9 }[unit];
  };

  const page = document.documentElement;
  if (page.scrollWidth > page.clientWidth) faults.push("the page scrolls sideways");
  for (const table of all(".scrolls"))
    if (table.scrollWidth > table.clientWidth + 1) faults.push("a table scrolls sideways");

  for (const chart of all("svg")) {
    const fault = (text) => faults.push(`${chart.ariaLabel.slice(0, 50)}: ${text}`);
    if (!isWithin(box(chart), box(chart.parentElement))) fault("it leaves its figure");
    for (const part of all("text, line, circle, rect", chart))
      if (!isWithin(box(part), box(chart))) fault(`${part.outerHTML.slice(0, 90)} leaves it`);
    const texts = all("text", chart).map((text) => [text.textContent, box(text)]);
    texts.forEach(([text, place], index) => {
      for (const [other, otherPlace] of texts.slice(0, index))
        if (overlaps(place, otherPlace)) fault(`'${text}' covers '${other}'`);
    });

    // Each point must stand where a reader of the axis would look for its time.
    const points = all("circle, .winner, .baseline", chart);
    const upright = chart.querySelector(".heading") ? 1 : 0;
    const ticks = all(upright ? ".label" : ".tick", chart).filter((tick) => tick.textContent != "failed");
    if (!points.length || points.some((point) => box(point).width < 5)) fault("points are missing");
    if (ticks.length < 2 || all(".tick", chart).length < 2) {
      fault("an axis has too few labels");
      continue;
    }
    const scale = chart.textContent.includes("(log scale)") ? Math.log : (time) => time;
    const [[from, start], [to, end]] = [ticks[0], ticks.at(-1)].map((tick) =>
      [scale(seconds(tick.textContent)), middle(tick)[upright]]);
    const placeOf = (time) => start + ((scale(time) - from) / (to - from)) * (end - start);
    for (const point of points) {
      // A tip has three digits.
      const time = seconds(point.textContent);
      if (Math.abs(placeOf(time) - middle(point)[upright]) > 2 + Math.abs(placeOf(1.005 * time) - placeOf(time)))
        fault(`${point.textContent} is misplaced`);
    }
  }

  const luminance = (colour) => {
    const [r, g, b] = colour.match(/\d+/g).map((part) => ((part / 255 + 0.055) / 1.055) ** 2.4);
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  };
  const paperOf = (element) => {
    const colour = getComputedStyle(element).backgroundColor;
    return colour.startsWith("rgba") ? paperOf(element.parentElement) : colour;
  };
  for (const element of all("p, pre, a, i, dt, th, summary, text, .winner, circle:first-of-type")) {
    const style = getComputedStyle(element);
    const ratio = luminance(element.ownerSVGElement ? style.fill : style.color) / luminance(paperOf(element));
    if (Math.max(ratio, 1 / ratio) < 4.5) faults.push(`${element.tagName} is too faint`);
  }
  const isDark = luminance(paperOf(document.body)) < 0.2;
  if (isDark != matchMedia("screen and (prefers-color-scheme: dark)").matches)
    faults.push("the page has the other colour scheme");
  return [...new Set(faults)];
})();
