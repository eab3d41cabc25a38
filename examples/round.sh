#!/bin/sh
# One round with curl, which prints the finished job: examples/round.sh [SERVICE_URL] [SECONDS]
set -eu
url="${1:-http://127.0.0.1:8000}"
seconds="${2:-5}"

call() {
    curl --silent --show-error --fail-with-body --header 'Content-Type: application/json' \
        ${IDEASTACK_API_KEY:+--header "Authorization: Bearer $IDEASTACK_API_KEY"} "$@"
}

# Open the job with the question.
created=$(call "$url/v1/jobs" --data '{"prompt": "What should we do on our day out?", "closes_in": '"$seconds"'}')
job="$url/v1/jobs/$(printf %s "$created" | sed 's/^{"id":"\([^"]*\)".*/\1/')"

# Send answers as they come.
call "$job/items" --data '{"items": ["go hiking", "eat pizza", "a long hike"]}' >/dev/null
call "$job/items" --data '{"items": ["pizza", "go swimming", "swim", "learn to juggle"]}' >/dev/null

# The reply comes the moment that the result is final, or after 30 s: proxies often cut a request at 60.
while :; do
    reply=$(call "$job" --header 'Prefer: wait=30') || { printf '%s\n' "$reply"; exit 1; }
    case $reply in
        *'"status":"done"'*) printf '%s\n' "$reply"; exit 0 ;;
        *'"status":"failed"'*) printf '%s\n' "$reply"; exit 1 ;;
    esac
done
