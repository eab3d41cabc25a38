-- Every script is the files of lib/, and then its own. ARGV[1] is a job's id, ARGV[2] the script's arguments as JSON,
-- and the rest are payloads. A script returns a verdict, and then values. state.py explains the fields.
--
-- Keys, all under "ideastack:":
--   job:ID             JSON    the job's state
--   job:ID:content     hash    prompt, options, callback_url, metadata, error; the keys of the pages of result, notes
--   job:ID:pages       hash    key -> a part of the result or of its notes (pages.py)
--   job:ID:log         list    the input, an entry for each batch or withdrawal (input_log.py)
--   job:ID:totals      list    for each entry, "WORK COUNT" of the log up to it
--   job:ID:items       hash    id -> its entry; once withdrawn, "-" and a checksum of the text
--   job:ID:steps       hash    step -> JSON; each is ready, or held under a lease
--   job:ID:requests    hash    idempotency key -> digest of the body
--   job:ID:vectors     hash    digest of encoder and text -> vector; disposable
--   job:ID:sketches    hash    entry's place -> a checksum and a sketch for each text; "encoder" -> whose they are
--   job:ID:authors     hash    id -> author
--   job:ID:ballots     hash    voter -> digests of votes
--   job:ID:votes       hash    digest -> the items that carry a vote (voting.py)
--   job:ID:points      hash    author -> points from earlier rounds
--   job:ID:players     zset    names, in the order of joining, but for those who were removed
--   job:ID:tokens      hash    digest of a player's token -> name
--   job:ID:names       set     every name that was given out, case-folded
--   job:ID:nicknames   hash    name -> what the player typed, if that is hidden
--   job:ID:ideas       hash    name -> JSON: the ids of the player's ideas, and how often they have sent one
--   job:ID:addresses   set     digests of the addresses that know the code
--   code:CODE          string  the job that a code leads to
--   limit:DIGEST       string  when a leaky bucket will be empty
--   jobs:OWNER         zset    the owner's jobs, in the order of their making
--   upgraded           string  how far the clock has got through `due` in opening every job, or "all"
--   lender:OWNER:PART  string  a room that has just kept a vector whose field begins so
--   request:KEY        string  the job that an idempotency key made
--   due                zset    "ID", or "ID STEP" under a lease -> when the clock has to look at it
--   deadlines          zset    jobs that are open, or that have closed and still await their result
--   backlog[:OWNER]    set     closed jobs that wait for a result
--   ready:QUEUE        set     the owners that have a step ready
--   ready:QUEUE:OWNER  zset    "ID STEP" -> its priority and its time
--   served:QUEUE       hash    owner -> when a worker last took a step of theirs
--   leases             hash    token -> "ID STEP"
--   queue:QUEUE        list    Celery messages
--   sent               hash    queue -> when its last message was sent
--   work:QUEUE         hash    "ID STEP" -> its estimate
--   workers            hash    node -> JSON
--   disk               hash    room, may_rewrite; only while Redis's disk is nearly full (ops/disk.lua)
--   rewrite            hash    erased, purged: counts of erasures, and of those gone from the disk; tried: when
--   metrics            hash    series -> count
-- Channels: "changes" carries "ID VERSION STATUS", where the status "tally" means a vote, a player or an idea more;
-- "clock" says that `due` has a new first entry soon.

local PREFIX = 'ideastack:'
local DUE, DEADLINES, BACKLOG = PREFIX .. 'due', PREFIX .. 'deadlines', PREFIX .. 'backlog'
local CHANGES, CLOCK = PREFIX .. 'changes', PREFIX .. 'clock'
local PARTS = {
  'content', 'pages', 'log', 'totals', 'items', 'steps', 'requests', 'vectors', 'sketches',
  'authors', 'ballots', 'votes', 'points', 'players', 'tokens', 'names', 'nicknames', 'ideas', 'addresses',
}
local QUEUES = {'live', 'bulk', 'deliver'}

local args = cjson.decode(ARGV[2])
local time = redis.call('TIME')
local now = args.now or time[1] * 1000 + math.floor(time[2] / 1000) -- Milliseconds.

-- A script that fails half-way keeps what it wrote, so these two refusals come before any write.
if not (redis.acl_check_cmd('PUBLISH', CHANGES, '') and redis.acl_check_cmd('PUBLISH', CLOCK, '')) then
  return redis.error_reply('NOPERM This Redis user needs the channels &ideastack:*')
end
if args.given_up and now > args.given_up then return {now, 'late'} end

local function key(job, part)
  return PREFIX .. 'job:' .. job.id .. (part and ':' .. part or '')
end

-- It may outlast its job by a minute, so it has too little of the field to tell what the text was.
local function lender_key(job, field)
  return PREFIX .. 'lender:' .. job.owner .. ':' .. field:sub(1, 6)
end

local function load(id)
  local stored = redis.call('GET', key({id = id}))
  return stored and cjson.decode(stored)
end

local function add_to_list(job, made)
  local list = PREFIX .. 'jobs:' .. job.owner
  made = made * 1000 -- With room to tell apart those of one millisecond.
  redis.call('ZADD', list, made + redis.call('ZCOUNT', list, made, made + 999), job.id)
end

local function announce(job, status)
  redis.call('PUBLISH', CHANGES, job.id .. ' ' .. job.version .. ' ' .. status)
end

-- Text has left Redis's memory, but is still in its append-only file.
local function note_erasure()
  redis.call('HINCRBY', PREFIX .. 'rewrite', 'erased', 1)
end

-- Whether the disk has room for the payloads, which are then counted against it.
local function takes_room(copies)
  local room, bytes = tonumber(redis.call('HGET', PREFIX .. 'disk', 'room')), 4096
  if not room then return true end
  for at = 3, #ARGV do bytes = bytes + copies * #ARGV[at] end
  return bytes <= room and redis.call('HINCRBY', PREFIX .. 'disk', 'room', -bytes)
end
