"""An asyncio host that keeps several conversations in a store. Run it twice: no turn is counted again.

python examples/embedding/asyncio_host.py [FILE or postgresql://...]
"""

import asyncio
import sys

from confidence import Store

MADE_UP = {
    "pump": ["The pump stops at night.", "It began on Monday.", "The log shows low pressure at 2 am."],
    "printer": ["The printer jams.", "I don't know.", "The printer jams."],
}


async def attend(store, id, answers):
    for number, answer in enumerate(answers, 1):
        decision = await store.astep(id, number, {"answer": answer})  # it is on disk when this returns
        print(f"{id}, turn {decision.turn}: {decision.behaviour}")


async def main(store):
    await asyncio.gather(*[attend(store, id, answers) for id, answers in MADE_UP.items()])


with Store(*sys.argv[1:2]) as store:
    asyncio.run(main(store))
