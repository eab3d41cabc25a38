# docs/operations.md says which secrets to put in .env. More workers: docker compose up --scale live=4 --scale bulk=2
x-part: &part
  build: .
  restart: unless-stopped
  init: true
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  depends_on:
    redis: {condition: service_healthy}
  environment:
    REDIS_URL: redis://:${REDIS_PASSWORD:?Set it in .env}@redis:6379
    IDEASTACK_API_KEYS: ${IDEASTACK_API_KEYS:?Set it in .env, as name:key}
    IDEASTACK_ORIGINS: ${IDEASTACK_ORIGINS:-}
    IDEASTACK_PROXIES: ${IDEASTACK_PROXIES:-}
    IDEASTACK_CALLBACK_HOSTS: ${IDEASTACK_CALLBACK_HOSTS:-}
    IDEASTACK_WEBHOOK_SECRET: ${IDEASTACK_WEBHOOK_SECRET:-}
    IDEASTACK_MODELS: ${IDEASTACK_MODELS:-}
    IDEASTACK_JUDGES: ${IDEASTACK_JUDGES:-}
    IDEASTACK_JUDGE_URL: ${IDEASTACK_JUDGE_URL:-}
    IDEASTACK_JUDGE_MODEL: ${IDEASTACK_JUDGE_MODEL:-}
    IDEASTACK_JUDGE_KEY: ${IDEASTACK_JUDGE_KEY:-}
    IDEASTACK_CHAT_TOKENS: ${IDEASTACK_CHAT_TOKENS:-}
    IDEASTACK_CHAT_SECONDS: ${IDEASTACK_CHAT_SECONDS:-}
    IDEASTACK_RETENTION: ${IDEASTACK_RETENTION:-}
    IDEASTACK_MAX_BACKLOG: ${IDEASTACK_MAX_BACKLOG:-}
    IDEASTACK_LOG_LEVEL: ${IDEASTACK_LOG_LEVEL:-}
    IDEASTACK_THREADS: ${IDEASTACK_THREADS:-}

x-worker: &worker
  <<: *part
  stop_grace_period: 30s
  healthcheck:
    test: [CMD, sh, -c, find /tmp/alive -mmin -1 | grep -q .]
    interval: 10s
    start_period: 60s

services:
  redis:
    image: redis:8
    command: [redis-server, --port, "6379", --dir, /data, --appendonly, "yes", --appendfsync, always, --save, "",
              --maxmemory, "${REDIS_MEMORY:-2gb}", --maxmemory-policy, noeviction, --requirepass, "${REDIS_PASSWORD}",
              --slowlog-log-slower-than, "-1"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD}
    volumes: [jobs:/data]
    restart: unless-stopped
    healthcheck:
      test: [CMD, sh, -c, redis-cli -p 6379 ping | grep -q PONG]
      interval: 2s
      retries: 60

  api:
    <<: *part
    command: [ideastack, api, --host, 0.0.0.0, --port, "8000"]
    # To scale the API, give a range, such as API_PORTS=8000-8003.
    ports: ["${API_PORTS:-8000}:8000"]
    healthcheck:
      test: [CMD, python, -c, "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/readyz')"]
      interval: 10s
      start_period: 20s

  live:
    <<: *worker
    command: [ideastack, worker, --queue, live, --alive-file, /tmp/alive]

  bulk:
    <<: *worker
    command: [ideastack, worker, --queue, bulk, --alive-file, /tmp/alive]

  deliver:
    <<: *worker
    command: [ideastack, worker, --queue, deliver, --alive-file, /tmp/alive]

  disk:
    <<: *part
    command: [ideastack, watch-disk, /data]
    volumes: [jobs:/data:ro]

volumes:
  jobs:
