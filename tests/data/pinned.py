"""Samples that links already point to. If a checksum changes, so has the meaning of a link."""

from hashlib import sha256

CHECKSUMS = {
    ("few", 1): "470926c3c21c2674260f06e0",
    ("most", 2): "bae3c7d8d738b2dc41320dc3",
    ("stand-in", 3): "367cfc6d0013b8ddb5657a05",
    ("pair", 7): "00e7cbbabeb5f66bb5bb294d",
    ("crowd", 1): "e90881cbebe6e60bcb792d2a",
    ("noise", 999999999): "e579be5534debcd9a0693812",
}


def checksum(csv_text):
    return sha256(csv_text.encode()).hexdigest()[:24]
