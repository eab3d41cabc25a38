"""The scripts' verdicts that refuse a request, in words."""

from ideastack_formats.items import MAX_BYTES
from ideastack_formats.problems import IdeastackError
from ideastack_formats.rounds import MAX_PLAYERS, MAX_VOTERS

# Status, field, detail.
_REFUSALS = {
    "missing": (404, None, "There is no such job; it may have expired"),
    "no item": (404, None, "The job has no such item"),
    "reused": (422, "Idempotency-Key", "This key was used with another body"),
    "backlog": (429, None, "Too many of your jobs are waiting; try again shortly"),
    "disk": (503, None, "The store's disk is nearly full; delete jobs, or try again later"),
    "sealed": (409, "items", "This job's method takes no later items"),
    "form": (422, "items", "A job's items are all strings or all have ids, and this job began with the other form"),
    "bytes": (413, "items", f"A job holds at most {MAX_BYTES // 2**20} MB of text"),
    "closed": (409, "deadline", "The job is closed, and never reopens; further items are placed as late ones"),
    "open": (422, "options.method", "This method takes no deadline; close the job first"),
    "stranger": (401, "Authorization", "This token is not for this job, or its player has been removed"),
    "no code": (404, None, "There is no round with this code; it may have expired or been replaced"),
    "locked": (403, None, "The host has locked this round"),
    "room full": (409, None, f"A room holds {MAX_PLAYERS:,} players"),
    "too fast": (429, None, "That was too many requests; try again shortly"),
    "ideas": (409, "items", "You have sent as many ideas as you may"),
    "no more ideas": (409, "items", "This round takes no more ideas"),
    "not voting": (409, None, "Voting is not open"),
    "voters": (409, "voter", f"A job holds {MAX_VOTERS:,} ballots"),
    "no votes": (409, "options.method", "Topics group words, which cannot be voted on"),
    "no player": (404, None, "The job has no such player"),
    "no room": (409, "join", "This job was made without `join`"),
    "no round": (422, "join.after", "You have no such job that players could join"),
    "continued": (409, "join", "The room has gone on to its next question"),
}


def raise_if_refused(verdict: str) -> None:
    if verdict in _REFUSALS:
        status, field, detail = _REFUSALS[verdict]
        raise IdeastackError(detail, field=field, status=status)
