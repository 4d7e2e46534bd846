import asyncio


async def main() -> None:
    child = await asyncio.create_subprocess_exec("sleep", "20")
    child.terminate()
    print("ok" if await child.wait() == -15 else "wrong")


asyncio.run(main())
