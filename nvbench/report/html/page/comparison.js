// The page of a comparison, whose data html_comparison.cpp writes.

const VERDICT_TONES = { SLOW: "bad", FAST: "good", AMBG: "doubt", SAME: "faint" };
const VERDICTS = Object.keys(VERDICT_TONES);
const MOST_POINTS = 400;

const signed = (change, text) => (change > 0 ? "+" : "") + text;
const formatChange = (change) => signed(change, formatFigure(change, "percentage"));
const hasInterval = (state) => Number.isFinite(state.low) && Number.isFinite(state.high);

const verdictChips = (states) =>
  countChips(
    VERDICTS.map((verdict) => [
      states.filter((state) => state.verdict === verdict).length,
      verdict,
      VERDICT_TONES[verdict],
    ]),
  );

/** It holds every change and the threshold. The widest tenth of the intervals may run off it. */
function changeScale(states) {
  const widths = states.filter(hasInterval).map(({ low, high }) => high - low);
  const usual = widths.sort((a, b) => a - b)[Math.floor(0.9 * (widths.length - 1))];
  const ends = (state) => (state.high - state.low <= usual ? [state.low, state.high] : []);
  const values = states.flatMap((state) => [state.change ?? 0, ...ends(state)]);
  const format = (tick) => signed(tick, formatBrief(tick, "percentage"));
  return linearScale([...values, -1.5 * data.threshold, 1.5 * data.threshold], format);
}

function changesChart({ states, quantity, hint }, y) {
  const known = states.filter(({ change }) => change !== null);
  if (known.length < 2) return undefined;
  const marksOf = (verdict, toX, toY) => {
    const chosen = known.filter((state) => state.verdict === verdict);
    const at = (state) => [toX(state.reference.mean), toY(state.change)];
    if (known.length > MOST_POINTS) {
      return svg("path", {
        class: "dots",
        d: chosen.map((state) => `${pathThrough([at(state)])}h0`).join(""),
      });
    }
    return chosen.map((state) => {
      const [x, level] = at(state);
      return [
        hasInterval(state) && segment("line thin", x, toY(state.low), x, toY(state.high)),
        point(x, level, 3, `${state.name}\n${formatChange(state.change)} ${verdict}`, null),
      ];
    });
  };
  return chart({
    caption: [`Change in ${quantity} `, faint("with 95% intervals; the band is the threshold")],
    width: 1240,
    height: 280,
    x: logScale(
      known.map(({ reference }) => reference.mean),
      (tick) => formatBrief(tick, hint),
    ),
    y,
    xTitle: `${quantity} in the reference`,
    marks: (toX, toY, { left, right }) => [
      svg("path", {
        class: "soft faint",
        d: `M${left},${toY(data.threshold)}H${right}V${toY(-data.threshold)}H${left}z`,
      }),
      segment("guide", left, toY(0), right, toY(0)),
      VERDICTS.map((verdict) =>
        svg("g", { class: VERDICT_TONES[verdict] }, marksOf(verdict, toX, toY)),
      ).reverse(),
    ],
  });
}

function intervalGlyph(state, scale) {
  const [width, height] = [200, 18];
  const toX = (change) => width * Math.min(Math.max(scale.share(change), 0), 1);
  return svg(
    "svg",
    { width, height, class: VERDICT_TONES[state.verdict] },
    svg("path", {
      class: "soft faint",
      d: `M${toX(-data.threshold)},-3H${toX(data.threshold)}v${height + 7}H${toX(-data.threshold)}z`,
    }),
    hasInterval(state) && segment("line", toX(state.low), height / 2, toX(state.high), height / 2),
    state.change !== null &&
      svg("circle", { class: "mark", cx: toX(state.change), cy: height / 2, r: 3 }),
  );
}

/** Axes with one value are named once, which leaves the table's width to the verdicts. */
const isShared = (states, axis) =>
  states.every(({ labels }) => labels[axis] === states[0].labels[axis]);

const sharedLabels = ({ axisNames, states }) =>
  axisNames
    .flatMap((name, i) => (isShared(states, i) ? `${name}=${states[0]?.labels[i]}` : []))
    .join(" ");

function comparedColumns({ axisNames, hint, states }, scale) {
  const side = (heading, field) => [
    figureColumn(heading, hint, (state) => state[field].mean),
    figureColumn("Noise", "percentage", (state) => state[field].noise),
  ];
  const change = (heading, key) => ({ heading, key, text: (state) => formatChange(key(state)) });
  return [
    ...axisNames.map(
      (name, i) => !isShared(states, i) && textColumn(name, (state) => state.labels[i]),
    ),
    ...side("Reference", "reference"),
    ...side("New", "candidate"),
    { ...change("Change", (state) => state.change), style: "key" },
    {
      heading: "95% interval",
      key: (state) => state.low,
      text: (state) =>
        hasInterval(state) ? `${formatChange(state.low)} to ${formatChange(state.high)}` : "",
    },
    { heading: "", node: (state) => intervalGlyph(state, scale) },
    states.some((state) => state.clockChange) &&
      change("Clock", (state) => state.clockChange || null),
    {
      ...textColumn("Verdict", (state) => state.verdict),
      key: (state) => VERDICTS.indexOf(state.verdict),
      node: (state) => [chip(VERDICT_TONES[state.verdict], state.verdict), " ", faint(state.doubt)],
    },
    states.some(({ cause }) => cause) && textColumn("Cause", ({ cause }) => cause, "prose"),
    states.some(({ warnings }) => warnings.length) &&
      textColumn("Warnings", ({ warnings }) => warnings.join(" "), "prose"),
  ].filter(Boolean);
}

function comparedCard(table, index) {
  const build = () => {
    const scale = changeScale(table.states);
    // A regression must not hide on a later page.
    const isSlow = (state) => Number(state.verdict === "SLOW" && table.states.length > PAGE_ROWS);
    const states = [...table.states].sort((a, b) => isSlow(b) - isSlow(a));
    return [changesChart(table, scale), new Table(states, comparedColumns(table, scale)).node];
  };
  const remarks = [
    verdictChips(table.states),
    faint([table.device, sharedLabels(table)].filter(Boolean).join(" · ")),
  ];
  return card(table.title, remarks, build, index < OPEN_SECTIONS);
}

function listCard(title, items, columns) {
  const build = () => new Table(items, columns).node;
  return items.length > 0 && card(title, faint(formatCount(items.length)), build);
}

function showComparison() {
  const stateColumns = [
    textColumn("Benchmark", ({ benchmark }) => benchmark),
    textColumn("State", ({ name }) => name, "prose"),
    textColumn("Reason", ({ reason }) => reason, "prose"),
  ];
  const failed = data.uncompared.filter(({ hasFailed }) => hasFailed);
  const others = data.uncompared.filter(({ hasFailed }) => !hasFailed);
  showPage(
    "Benchmark comparison",
    [
      row(
        verdictChips(data.tables.flatMap(({ states }) => states)),
        countChips([
          [failed.length, "failed", "bad"],
          [others.length, "not compared", "faint"],
        ]),
      ),
      facts([
        ["Outcome", data.headline],
        ["Reference", data.referenceSources.join(", ")],
        ["New", data.candidateSources.join(", ")],
        ["Threshold", formatBrief(data.threshold, "percentage")],
      ]),
    ],
    [
      [...data.objections, ...data.sharedValues, ...data.notes].map((note) => banner(note)),
      listCard("Failed in the new run", failed, stateColumns),
      listCard("What else differs", data.differences, [
        textColumn("Subject", ({ subject }) => subject),
        textColumn("Reference", ({ reference }) => reference, "prose"),
        textColumn("New", ({ candidate }) => candidate, "prose"),
      ]),
      data.tables.map(comparedCard),
      listCard("Not compared", others, stateColumns),
    ],
  );
}

showComparison();
