// One state's samples, drawn from the sketch that html_sketch.cpp writes.

const seriesOf = (states) => states.flatMap((state) => state.series ?? []);
const KINDS = [
  ...new Set(seriesOf(data.benchmarks.flatMap(({ states }) => states)).map(({ kind }) => kind)),
];

const kindName = (kind) => data.kinds[kind].title;
const kindColor = (kind) => seriesColor(KINDS.indexOf(kind));
const meanTag = (kind) => data.kinds[kind].meanTag;
const briefTime = (seconds) => formatBrief(seconds, "duration");
const isOffScale = (byte) => byte === 0 || byte === 255;

/** The course as points, each at the middle of the samples that it stands for. */
function courseOf({ course, isGrouped, low, high }, count) {
  const bytes = Array.from(atob(course), (character) => character.charCodeAt(0));
  const value = (byte) => low + ((high - low) * (Math.min(Math.max(byte, 1), 254) - 1)) / 253;
  const width = isGrouped ? 3 : 1;
  const length = bytes.length / width;
  return Array.from({ length }, (_, i) => {
    const group = bytes.slice(i * width, (i + 1) * width);
    const [least, mean = least, greatest = least] = group.map(value);
    const at = ((i + 0.5) * count) / length + 0.5;
    return { at, least, mean, greatest, offScale: group.find(isOffScale) };
  });
}

function courseMarks(sketch, count, toX, toY) {
  const course = courseOf(sketch, count);
  const through = (field) => course.map((each) => [toX(each.at), toY(each[field])]);
  const dots = (points) => points.map((each) => `${pathThrough([each])}h0`).join("");
  const arrows = course
    .filter((each) => each.offScale !== undefined)
    .map(({ at, offScale }) =>
      offScale
        ? `M${toX(at)},${toY(sketch.high) - 9}l3.5,6h-7z`
        : `M${toX(at)},${toY(sketch.low) + 9}l3.5,-6h-7z`,
    );
  const band = pathThrough([...through("least"), ...through("greatest").reverse()]);
  return [
    sketch.isGrouped
      ? [
          svg("path", { class: "soft", d: band }),
          svg("path", { class: "line", d: pathThrough(through("mean")) }),
        ]
      : svg("path", { class: "dots", d: dots(through("mean")) }),
    svg("path", { class: "mark bad", d: arrows.join("") }),
  ];
}

function courseChart(caption, series, sketch, format, guide) {
  return chart({
    caption,
    width: 420,
    height: 200,
    x: linearScale([1, series.count], (tick) => (Number.isInteger(tick) ? String(tick) : "")),
    y: linearScale([sketch.low, sketch.high], format),
    xTitle: "Sample",
    marks: (toX, toY, { left, right }) => [
      svg("g", { style: kindColor(series.kind) }, courseMarks(sketch, series.count, toX, toY)),
      guide && segment("guide", left, toY(guide), right, toY(guide)),
    ],
  });
}

/** The outline of the bins between two x positions. A bin with one sample is still visible. */
function binsPath(bins, left, right, bottom, toY) {
  const width = (right - left) / bins.length;
  const bar = (count, i) =>
    `M${left + i * width},${bottom}V${Math.min(toY(count), bottom - 1)}h${0.88 * width}V${bottom}z`;
  return bins.map((count, i) => (count ? bar(count, i) : "")).join("");
}

function histogramChart(series) {
  const { low, high, bins, outside } = series.sketch;
  return chart({
    caption: [
      "Distribution ",
      faint(outside ? `with ${plural(outside, "outlier")} off the scale` : ""),
    ],
    width: 420,
    height: 200,
    x: linearScale([low, high], briefTime, { tickCount: 4 }),
    y: linearScale(bins, (tick) => (Number.isInteger(tick) ? String(tick) : ""), {
      fromZero: true,
    }),
    xTitle: "Time (dashed: the mean)",
    marks: (toX, toY, { left, right, top, bottom }) => {
      const [from, to] = high > low ? [toX(low), toX(high)] : [left, right];
      const hasMean = series.mean >= low && series.mean <= high;
      return [
        svg("path", {
          class: "mark",
          style: kindColor(series.kind),
          d: binsPath(bins, from, to, bottom, toY),
        }),
        hasMean && segment("guide", toX(series.mean), top, toX(series.mean), bottom),
      ];
    },
  });
}

function seriesDetail(series) {
  const { sketch, mean, low, high } = series;
  const clock = sketch?.clock;
  const clockName = data.kinds[series.kind].clock;
  const hertz = (hz) => formatBrief(hz, "frequency", 5);
  const [min, q1, median, q3, max] = sketch?.quartiles.map(formatTime) ?? [];
  const launches = series.launches > 1 ? ` of ${formatCount(series.launches)} launches` : "";
  const figures = [
    `mean ${formatTime(mean)}`,
    low !== undefined && `95% interval ${formatTime(low)} to ${formatTime(high)}`,
    sketch && `min ${min}, Q1 ${q1}, median ${median}, Q3 ${q3}, max ${max}`,
    clock && clock.low === clock.high && `${clockName} ${hertz(clock.low)}`,
  ];
  const method = [plural(series.count, "sample") + launches, series.method];
  const groups = faint(sketch?.isGrouped ? "as the mean and range of each group" : "");
  return stack(
    html("h3", {}, `${kindName(series.kind)} `, faint(method.filter(Boolean).join(", "))),
    html("p", {}, figures.filter(Boolean).join(" · ")),
    sketch
      ? panels(
          histogramChart(series),
          courseChart(["Samples over time ", groups], series, sketch, briefTime, mean),
          clock?.low < clock?.high && courseChart(clockName, series, clock, hertz),
        )
      : faint("The result does not hold these samples."),
  );
}

const stateDetail = (state) =>
  stack(
    state.reason && html("p", { class: state.status === "failed" && "bad" }, state.reason),
    state.warnings?.map((warning) => html("p", { class: "doubt" }, warning)),
    state.series?.map(seriesDetail),
  );

/** A distribution and a course that fit in a table's row. */
function sparklines(state) {
  const series = state.series?.find((each) => each.sketch);
  if (!series) return "";
  const { sketch, count } = series;
  const height = 18;
  const [, tallest] = extent(sketch.bins);
  const bins = binsPath(sketch.bins, 0, 64, height, (each) => height * (1 - each / tallest));
  const level = linearScale([sketch.low, sketch.high]);
  const course = courseOf(sketch, count).map((each) => [
    76 + (64 * each.at) / count,
    height * (1 - level.share(each.mean)),
  ]);
  // Means of neighbours show a drift, where single samples would be a blot.
  const size = Math.ceil(course.length / 32);
  const smoothed = Array.from({ length: Math.floor(course.length / size) }, (_, i) => {
    const group = course.slice(i * size, (i + 1) * size);
    return [group[0][0], sum(group.map(([, y]) => y)) / size];
  });
  return svg(
    "svg",
    { width: 140, height, style: kindColor(series.kind) },
    svg("path", { class: "mark", d: bins }),
    svg("path", { class: "line thin", d: pathThrough(smoothed) }),
  );
}
