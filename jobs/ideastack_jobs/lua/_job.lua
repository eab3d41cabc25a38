-- Put before every script. ARGV[1] is a job's id, ARGV[2] the script's arguments as JSON, and the rest are payloads:
-- users' text, which no script decodes. Times are milliseconds on Redis's clock.
--
-- Keys, all under "ideastack:":
--   job:ID           JSON     the job's state; create.lua lists the fields
--   job:ID:content   hash     prompt, options, callback_url, error, result, notes
--   job:ID:log       list     the input, an entry for each batch or withdrawal (log.py)
--   job:ID:items     hash     id -> digest of the text, after a "-" once withdrawn
--   job:ID:steps     hash     step -> JSON; each is queued, or held under a lease
--   job:ID:requests  hash     idempotency key -> digest of the body
--   job:ID:vectors   hash     digest of encoder and text -> vector; disposable
--   request:KEY      string   the job that an idempotency key made
--   due              zset     "ID" or "ID STEP" -> when the clock has to look at it
--   deadlines        zset     open jobs
--   closed           string   when a job last closed at its deadline
--   backlog          set      closed jobs that wait for a result
--   queue:NAME[.P]   list     Celery messages, by priority
--   served           hash     queue list -> when the newest message taken from it was sent
--   work:NAME        hash     "ID STEP" -> estimated milliseconds
--   workers          hash     node -> JSON
--   metrics          hash     series -> count
-- Channels: "changes" carries "ID VERSION STATUS"; "clock" says that `due` has a new first entry soon.

local PREFIX = 'ideastack:'
local DUE, DEADLINES, BACKLOG = PREFIX .. 'due', PREFIX .. 'deadlines', PREFIX .. 'backlog'
local PARTS = {'content', 'log', 'items', 'steps', 'requests', 'vectors'}
local LONGEST_SLEEP = 1000 -- Of a clock, which finds any later entry without being woken.
local BUCKETS = {5, 10, 25, 60, 100, 250, 500, 1000, 2500, 5000, 10000, 60000}

local args = cjson.decode(ARGV[2])
local clock = redis.call('TIME')
local now = clock[1] * 1000 + math.floor(clock[2] / 1000)

local function key(job, part)
  return PREFIX .. 'job:' .. job.id .. (part and ':' .. part or '')
end

local function load(id)
  local stored = redis.call('GET', key({id = id}))
  return stored and cjson.decode(stored)
end

local function count(series, by)
  redis.call('HINCRBY', PREFIX .. 'metrics', series, by or 1)
end

local function observe(name, label, ms)
  local bucket = 'inf'
  for at = #BUCKETS, 1, -1 do
    if ms <= BUCKETS[at] then bucket = BUCKETS[at] end
  end
  count(name .. ' ' .. label .. ' ' .. bucket)
  count(name .. ' ' .. label .. ' sum', math.floor(ms + 0.5))
end

local function schedule(member, at)
  local first = redis.call('ZRANGE', DUE, 0, 0, 'WITHSCORES')[2]
  redis.call('ZADD', DUE, at, member)
  if at < math.min(now + LONGEST_SLEEP, tonumber(first) or math.huge) then redis.call('PUBLISH', PREFIX .. 'clock', '') end
end

local function announce(job, status)
  redis.call('PUBLISH', PREFIX .. 'changes', job.id .. ' ' .. job.version .. ' ' .. status)
end

