"""The peer for cache hits: a FastAPI route that does nothing."""

from fastapi import FastAPI

app = FastAPI()


@app.get("/")
async def empty():
    return {}
