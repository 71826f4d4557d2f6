// Draws the report from the games that the page holds. Their text goes in only as text.
/* global Chart */
"use strict";

const CELL = 38;
const MOST_PAWNS = 8;
const MARKS = {
  "?!": { name: "an inaccuracy", colour: "#1c6fb0" },
  "?": { name: "a mistake", colour: "#b86200" },
  "??": { name: "a blunder", colour: "#c62828" },
};

const byId = (id) => document.getElementById(id);
const games = JSON.parse(byId("games").textContent);
const view = { game: games[0], ply: 0, flipped: false, chart: null };

function addText(parent, tag, text) {
  const element = parent.appendChild(document.createElement(tag));
  element.textContent = text;
  return element;
}

function addShape(tag, attributes) {
  const board = byId("board");
  const shape = board.appendChild(document.createElementNS(board.namespaceURI, tag));
  Object.entries(attributes).forEach(([name, value]) => shape.setAttribute(name, value));
  return shape;
}

// Squares count from a1.
function cornerOf(square) {
  const place = view.flipped ? square ^ 7 : square ^ 56;
  return { x: CELL * (place % 8), y: CELL * Math.floor(place / 8) };
}

function drawBoard(position) {
  byId("board").replaceChildren();
  const shade = (square, kind) =>
    addShape("rect", Object.assign({ width: CELL, height: CELL, class: kind }, cornerOf(square)));
  for (let square = 0; square < 64; square++) {
    shade(square, (square + (square >> 3)) % 2 === 0 ? "dark" : "light");
  }
  (position.squares || []).forEach((square) => shade(square, "moved"));
  for (let line = 0; line < 8; line++) {
    const { x, y } = cornerOf(9 * line);
    addShape("text", { x: x + CELL / 2, y: 8 * CELL + 12 }).textContent = "abcdefgh"[line];
    addShape("text", { x: -7, y: y + CELL / 2 + 4 }).textContent = line + 1;
  }
  const cells = position.board.replace(/\d/g, (run) => ".".repeat(run)).replace(/\//g, "");
  [...cells].forEach((letter, index) => {
    const kind = "pnbrqk".indexOf(letter.toLowerCase()) + 1;
    const { x, y } = cornerOf(index ^ 56);
    if (kind > 0) {
      const colour = letter < "a" ? "white" : "black";
      addShape("use", { href: `#piece${kind}`, class: colour, x: x + CELL / 2, y: y + CELL / 2 });
    }
  });
}

const labelOf = (position) =>
  position.san ? `${position.number} ${position.san}${position.mark}` : "Start";

function verdictOf(position) {
  const mark = position.mark ? ` is ${MARKS[position.mark].name}` : "";
  const better = position.better ? `; ${position.better} was better` : "";
  return `${labelOf(position)}${mark}${better}. Score: ${position.score}`;
}

function showPly(ply) {
  const positions = view.game.positions;
  view.ply = Math.max(0, Math.min(ply, positions.length - 1));
  const position = positions[view.ply];
  drawBoard(position);
  byId("verdict").textContent = verdictOf(position);
  byId("comment").textContent = position.comment;
  const moves = byId("moves");
  [...moves.children].forEach((button, index) => {
    button.setAttribute("aria-current", index + 1 === view.ply);
    if (index + 1 === view.ply) {
      moves.scrollTop = button.offsetTop - moves.clientHeight / 2;
    }
  });
  view.chart.update();
}

function drawGraph(positions) {
  const pawns = (position) => Math.max(-MOST_PAWNS, Math.min(position.centipawns / 100, MOST_PAWNS));
  const markAt = (point) => MARKS[(positions[point.dataIndex] || {}).mark];
  const dataset = {
    data: positions.map(pawns),
    borderColor: "#444",
    borderWidth: 1.5,
    fill: { target: "origin", above: "#e9e9e9", below: "#777" },
    pointRadius: (point) => (point.dataIndex === view.ply ? 6 : markAt(point) ? 4 : 0),
    pointBackgroundColor: (point) => (markAt(point) || { colour: "white" }).colour,
  };
  const options = {
    animation: false,
    maintainAspectRatio: false,
    interaction: { mode: "index", intersect: false },
    onClick: (event, points) => points.length > 0 && showPly(points[0].index),
    scales: {
      x: { grid: { display: false }, ticks: { maxTicksLimit: 5, maxRotation: 0 } },
      y: { suggestedMin: -2, suggestedMax: 2, title: { display: true, text: "Pawns, for White" } },
    },
    plugins: {
      legend: { display: false },
      tooltip: { displayColors: false, callbacks: { label: (at) => positions[at.dataIndex].score } },
    },
  };
  const data = { labels: positions.map(labelOf), datasets: [dataset] };
  return new Chart(document.querySelector("canvas"), { type: "line", data, options });
}

const titleOf = (game) => `${game.players[0].name} – ${game.players[1].name}, ${game.result}`;

function showGame(game) {
  view.game = game;
  document.title = byId("title").textContent = titleOf(game);
  byId("details").textContent = game.details.join(" · ");
  byId("players").replaceChildren();
  for (const player of game.players) {
    const row = byId("players").insertRow();
    addText(row, "th", player.name);
    player.figures.forEach((figure) => addText(row, "td", figure));
  }
  byId("moves").replaceChildren();
  game.positions.slice(1).forEach((position, index) => {
    const numbered = index === 0 || !position.number.endsWith("...");
    const button = addText(byId("moves"), "button", numbered ? labelOf(position) : position.san + position.mark);
    button.style.color = position.mark ? MARKS[position.mark].colour : "";
    button.onclick = () => showPly(index + 1);
  });
  if (view.chart) {
    view.chart.destroy();
  }
  view.chart = drawGraph(game.positions);
  showPly(0);
}

function start() {
  games.forEach((game, index) => addText(byId("game"), "option", `${index + 1}. ${titleOf(game)}`));
  byId("game").onchange = (event) => showGame(games[event.target.selectedIndex]);
  const steps = [
    ["first", "Home", () => showPly(0)],
    ["back", "ArrowLeft", () => showPly(view.ply - 1)],
    ["next", "ArrowRight", () => showPly(view.ply + 1)],
    ["last", "End", () => showPly(Infinity)],
  ];
  for (const [id, key, step] of steps) {
    byId(id).onclick = step;
    document.addEventListener("keydown", (event) => {
      if (event.key === key && !event.altKey && !event.metaKey) {
        event.preventDefault();
        step();
      }
    });
  }
  byId("flip").onclick = () => {
    view.flipped = !view.flipped;
    showPly(view.ply);
  };
  showGame(games[0]);
}

byId("game").hidden = games.length < 2;
if (games.length > 0) {
  start();
} else {
  document.querySelector("main").remove();
}
