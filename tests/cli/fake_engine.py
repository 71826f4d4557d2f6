"""A UCI engine that commits the fault named by its argument when it is asked to move."""

import sys
import time

fault = sys.argv[1]
for line in sys.stdin:
    command = line.split()[0]
    if command == "uci":
        print(f"option name {fault} type button")
        print("option name Two Words type spin default 1 min 1 max 2\nuciok", flush=True)
    elif command == "isready":
        print("readyok", flush=True)
    elif command == "quit" or (command == "go" and fault == "exit"):
        break
    elif command == "go":
        time.sleep(0.3 if fault == "slow" else 0)
        print("bestmove a1}a1", flush=True)
