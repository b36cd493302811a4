"""Lasting numbers for visits, which say nothing of the ground."""

from base64 import b32encode
from hashlib import blake2b
from itertools import count

from models.planning.ledger import Ledger


class VisitNumbers:
    def __init__(self, ledger: Ledger, seed: int) -> None:
        self.taken, self.salt = set(ledger.visits), f"{seed}|{ledger.plan_from}"

    def new(self, holding_id: str) -> str:
        digests = (
            blake2b(f"{self.salt}|{holding_id}|{n}".encode(), digest_size=5) for n in count()
        )
        numbers = (f"V{b32encode(digest.digest()).decode()}" for digest in digests)
        number = next(number for number in numbers if number not in self.taken)
        self.taken.add(number)
        return number
