# A config.yml for lichess-bot. Set the token, and the path to your clone's build folder.
token: "your-bot-token"
url: "https://lichess.org/"

engine:
  dir: "../quadrille/build/"
  name: "quadrille"
  protocol: "uci"
  ponder: true
  uci_options:
    Card: "emulator"
    Hash: 256
    Threads: 1
    Move Overhead: 100
    BookFile: "<empty>"  # or the full path of a Polyglot book

move_overhead: 1000

challenge:
  concurrency: 1  # a board serves one game at a time
  accept_bot: true
  variants: [standard, chess960, fromPosition]
  time_controls: [bullet, blitz, rapid, classical]
  modes: [casual, rated]
